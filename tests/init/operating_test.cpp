// Stopping real JVMs, learning that they are ready, reporting on them, and keeping them through their zygote's end.

#include <linux/sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <regex>

#include "base/files.h"
#include "base/text.h"
#include "protocol/template/fingerprints.h"
#include "tests/init/running_init.h"
#include "tests/init/zygote_setup.h"
#include "tests/support/proc.h"
#include "tests/support/servers.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// With the option `zygote`, the first is a fork of the template, and the second runs from an image of its own.
constexpr const char* kBareClass = "Ledger";
constexpr const char* kJavaWords = "-Xmx32m -cp app.jar Ledger";
constexpr const char* kThroughZygote = " zygote\n setenv ZYGOTE_REQUIRE_FORK 1\n";

class LedgerBoard {
 public:
  LedgerBoard() { write_config(init.folder(), R"("cache": "cache",)"); }

  // `command` runs the class Ledger, and gets its arguments.
  [[nodiscard]] std::string service(std::string_view command) const {
    return concat("service db ", command, ' ', join(address.host_and_port(), " "), "\n restart_period 0\n");
  }
  [[nodiscard]] std::string ready_port() const { return concat(" ready port ", address.host_and_port().at(1), '\n'); }
  void let_it_listen() const { init.folder().write("go", ""); }

  std::string control(const Arguments& words) const {
    return output_of(zygotectl(Arguments{"--socket-dir", init.socket("")} + words));
  }
  [[nodiscard]] ServiceReport report(const std::string& name) const {
    const std::vector<ServiceReport> reports = init.properties().reports();
    return *std::ranges::find(reports, name, &ServiceReport::name);
  }
  [[nodiscard]] pid_t await_ready(const std::string& name) const {
    init.await_state(name, "running");
    return static_cast<pid_t>(report(name).pid);
  }
  [[nodiscard]] std::string rows() const { return try_read_file(init.folder() / "rows").value_or(""); }

  OwnAddress address;
  RunningInit init;
};

TEST_CASE("a shutdown hook's last writes survive a stop, a restart and a shutdown", "[arm]") {
  LedgerBoard board;
  const std::string kind = GENERATE(as<std::string>{}, kBareClass, kJavaWords, "plain");
  CAPTURE(kind);
  const std::string service = kind == "plain" ? board.service(default_jdk().home + "/bin/java -cp app.jar Ledger")
                                              : board.service(kind) + kThroughZygote;
  board.init.boot(zygote_service() + service + " ready output opening\n");
  board.control({"service", "wait", "db"});
  board.control({"service", "stop", "db"});
  CHECK(board.rows() == "row\n");
  CHECK_THAT(board.control({"logs", "db"}), contains("| closed\n") && contains("init: exited with status 143\n"));

  board.control({"service", "start", "db"});
  board.control({"service", "wait", "db"});
  board.control({"service", "restart", "db"});
  REQUIRE(wait_until([&] { return board.rows() == "row\nrow\n" && board.report("db").state != "stopping"; }));
  board.control({"service", "start", "db"});
  board.control({"service", "wait", "db"});
  CHECK(board.report("db").failures == 0);
  CHECK(board.init.stop().ok());
  CHECK(board.rows() == "row\nrow\nrow\n");
}

TEST_CASE("a service is ready once it listens, and zygotectl reports on the app itself", "[arm]") {
  LedgerBoard board;
  board.init.boot(concat(zygote_service(), " ready notify\n", board.service("Ledger"), " zygote\n writepid db.pid\n",
                         board.ready_port(), "service client sleep 600\n after db\nservice bystander sleep 600\n",
                         board.ready_port()));
  board.init.await_state("zygote", "running");
  REQUIRE(wait_until([&] { return board.control({"logs", "db"}).find("| opening") != std::string::npos; }));
  CHECK(board.report("db").health == "starting");
  CHECK(board.report("client").state == "waiting");
  board.let_it_listen();
  board.init.await_state("client", "running");
  CHECK(board.report("bystander").state == "starting");

  const std::string pid = board.init.await_file("db.pid");
  const std::string table = board.control({"service"});
  const std::string metrics = board.control({"metrics"});
  CAPTURE(table, metrics);
  CHECK(std::regex_search(table, std::regex("\ndb +running +" + pid + R"( +ready +0 +[1-9][\d.]+ MiB +[\d.]+ s\n)")));
  CHECK_THAT(metrics, contains("zygote_service_ready{service=\"db\"} 1\n") &&
                          contains("zygote_service_ready{service=\"bystander\"} 0\n") &&
                          contains(concat("zygote_service_pid{service=\"db\"} ", pid, '\n')));
  CHECK(std::regex_search(metrics, std::regex(R"(memory_bytes\{service="db"\} \d{7,9}\n)")));
  const std::regex valid(R"(# (HELP \w+ .+|TYPE \w+ (gauge|counter))|\w+\{\w+="\w+"(,\w+="\w+")?\} \d+(\.\d+)?)");
  for (const std::string& line : split(trim(metrics), '\n')) CHECK(std::regex_match(line, valid));
}

TEST_CASE("a service that is restored from a checkpoint is ready once its port is back") {
  LedgerBoard board;
  board.let_it_listen();
  board.init.boot(
      concat(board.service(program("zjava") + " -XX:CRaCCheckpointTo=cr -cp app.jar Ledger"), " oneshot\n",
             board.ready_port(), "service restored ", program("zjava"), " -XX:CRaCRestoreFrom=cr\n class late\n",
             board.ready_port(), "service served -XX:CRaCRestoreFrom=cr\n class late\n", kThroughZygote,
             board.ready_port(), zygote_service()),
      {}, {.env = {{"JAVA_HOME", default_jdk().home}, {"ZYGOTE_DIR", board.init.folder() / "cache"}}});
  output_of(zygotectl({"checkpoint", concat(board.await_ready("db"))}));
  for (const char* name : {"restored", "served"}) {
    for (const char* verb : {"start", "wait", "stop"}) board.control({"service", verb, name});
    CHECK_THAT(board.control({"logs", name}), contains("| closed\n") && !contains("| opening\n"));
  }
  CHECK(board.rows() == "row\nrow\n");
}

TEST_CASE("a failing service shows why") {
  LedgerBoard board;
  board.init.boot(
      "on boot\n class_start default\nservice crash false\nservice lost Main\n zygote nowhere\n"
      "service gone /no/program\nservice locked true\n file /no/file r\n");
  for (const char* name : {"crash", "lost", "locked"}) board.init.await_state(name, "restarting");
  CHECK(std::ranges::count(board.init.properties().reports(), "failing", &ServiceReport::health) == 4);
  CHECK(board.report("crash").detail == "last failure: exited with status 1");
  CHECK_THAT(board.report("lost").detail, contains("nowhere_ctl"));
  CHECK_THAT(board.report("locked").detail, contains("/no/file: No such file"));
  CHECK_THAT(board.control({"service"}), contains("last failure: cannot run /no/program"));
  board.control({"service", "stop", "crash"});
  CHECK(board.report("crash").health == "off");
}

TEST_CASE("a Java service outlives its zygote, and init still stops it and learns its status", "[arm]") {
  const std::string command = GENERATE(as<std::string>{}, kBareClass, kJavaWords);
  CAPTURE(command);
  LedgerBoard board;
  board.let_it_listen();
  board.init.boot(
      concat(zygote_service(), " restart_period 0\n", board.service(command), kThroughZygote, board.ready_port()));
  pid_t app = board.await_ready("db");
  const auto end_zygote = [&](int signal) {
    const pid_t zygote = board.await_ready("zygote");
    if (signal != 0) ::kill(zygote, signal);
    if (signal == 0) board.control({"service", "restart", "zygote"});
    REQUIRE(wait_until([&] { return static_cast<pid_t>(board.report("zygote").pid) != zygote; }));
    board.control({"service", "start", "zygote"});
    CHECK(proc_status(app, "PPid:") == concat(board.init.process().pid()));
    CHECK(board.await_ready("db") == app);
  };

  end_zygote(0);
  board.control({"service", "stop", "db"});
  CHECK(board.rows() == "row\n");
  CHECK_FALSE(process_exists(app));

  board.control({"service", "start", "db"});
  app = board.await_ready("db");
  end_zygote(SIGTERM);
  CHECK(board.address.connect());
  REQUIRE(wait_until([&] { return board.report("db").failures == 1; }));
  CHECK_THAT(board.report("db").detail, contains("last failure: exited with status 7"));

  board.control({"service", "start", "db"});
  app = board.await_ready("db");
  end_zygote(SIGKILL);
  board.init.process().signal(SIGKILL);
  CHECK(wait_until([&] { return has_ended(app); }));
}

TEST_CASE("a service goes on through an upgrade of zygote, and its next start is under the new version") {
  LedgerBoard board;
  board.let_it_listen();
  const TempDir& folder = board.init.folder();
  folder.make_folder("lib");
  for (const char* part : {"bin", "lib/zygote"}) {
    using enum std::filesystem::copy_options;
    std::filesystem::copy(installed_file(part), folder / part, recursive | copy_symlinks);
  }
  std::string zygote = zygote_service();
  zygote.replace(zygote.find(program("")), program("").size(), folder / "bin/");
  board.init.boot(concat(zygote, " restart_period 0\n", board.service(kJavaWords), kThroughZygote, board.ready_port()));
  const pid_t app = board.await_ready("db");

  // A package manager renames new files over the old ones. Another version has another fingerprint.
  for (const char* part : {"bin/zygoted", "lib/zygote/zygote-template", "lib/zygote/zygote-service"}) {
    std::string bytes = read_file(folder / part);
    bytes.at(bytes.find(kTemplateFingerprint)) = 'x';
    replace_file(folder / part, bytes, 0755);
  }
  for (const char* verb : {"stop", "start", "wait"}) board.control({"service", verb, "zygote"});
  CHECK(board.await_ready("db") == app);

  for (const char* verb : {"stop", "start", "wait"}) board.control({"service", verb, "db"});
  CHECK(board.rows() == "row\n");
  CHECK(board.await_ready("db") != app);
  CHECK(board.report("db").failures == 0);
}

TEST_CASE("an app that has outlived its zygote logs to its own log, and not to the next zygote's") {
  LedgerBoard board;
  board.init.boot(zygote_service() +
                  " ready notify\nservice app Resident app.pid\n zygote\n setenv ZYGOTE_JOURNAL_SOCKET none\n");
  const pid_t app = board.init.await_pid("app.pid");
  CHECK(board.await_ready("app") == app);
  for (const char* verb : {"stop", "start", "wait"}) board.control({"service", verb, "zygote"});
  board.control({"service", "stop", "app"});
  CHECK_THAT(board.control({"logs", "app"}), contains(concat("| app[", app, "] I resident: bye\n")));
}

TEST_CASE("a process that has got the pid of a service's app is not killed when the service ends") {
  LedgerBoard board;
  board.init.boot(zygote_service() + " ready notify\nservice app Resident app.pid\n zygote\n oneshot\n");
  pid_t app = board.init.await_pid("app.pid");
  REQUIRE(board.await_ready("app") == app);
  const std::vector<int> all = numbered_entries("/proc");
  const auto proxy = std::ranges::find_if(all, [&](pid_t pid) {
    return try_read_file(concat("/proc/", pid, "/comm")) == "init:app\n" &&
           proc_status(pid, "PPid:") == concat(board.init.process().pid());
  });
  REQUIRE(proxy != all.end());
  // A stopped proxy stands for a zygote that holds back its reply.
  ::kill(*proxy, SIGSTOP);
  ::kill(app, SIGKILL);
  REQUIRE(wait_until([&] { return !process_exists(app); }));
  REQUIRE(board.report("app").state == "running");

  clone_args arguments{.exit_signal = SIGCHLD, .set_tid = reinterpret_cast<uintptr_t>(&app), .set_tid_size = 1};
  const auto heir = static_cast<pid_t>(::syscall(SYS_clone3, &arguments, sizeof arguments));
  if (heir == 0) {
    ::alarm(60);
    for (;;) ::pause();
  }
  ::kill(*proxy, SIGCONT);
  if (heir < 0) return skip("cannot choose a pid");
  board.init.await_state("app", "stopped");
  ::kill(heir, SIGALRM);
  int status = 0;
  ::waitpid(heir, &status, 0);
  CHECK(WTERMSIG(status) == SIGALRM);
}

}  // namespace
}  // namespace zygote::testing
