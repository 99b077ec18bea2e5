// The daemon's life, and its answers to bad input.

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "protocol/client/connection.h"
#include "protocol/template/child_report.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

bool serves(const Daemon& daemon) { return run(daemon.spawn("Probe", {"echo", "a"})) == Result{"[a]\n", "", 0}; }

void check_one_line_failure(const Result& result, int status, const std::string& cause) {
  CHECK(result.exit_code() == status);
  CHECK_THAT(result.err, contains(cause));
  CHECK(std::ranges::count(result.err, '\n') == 1);
}

TEST_CASE("a client that starts with the daemon is served, from a socket in a new private folder") {
  const TempDir folder;
  const std::string socket = folder / "z/s";
  const Process daemon({.argv = Arguments{program("zygoted"), "--socket", socket} + with_fixtures(),
                        .env = {{"JAVA_HOME", default_jdk().home}}});
  REQUIRE(wait_until([&] { return std::filesystem::exists(socket); }));
  CHECK(output_of({.argv = {program("zygotectl"), "spawn", "Probe", "echo"}, .env = {{"ZYGOTE_SOCKET", socket}}}) ==
        "[]\n");
  CHECK(std::filesystem::status(folder / "z").permissions() == std::filesystem::perms::owner_all);
}

TEST_CASE("a live socket is refused, and a stale one replaced") {
  Daemon first(default_jdk(), with_fixtures());
  const Command second{.argv = zygoted(first.socket(), default_jdk(), with_fixtures())};
  check_one_line_failure(run(second), 1, "already listening");
  CHECK(serves(first));

  const std::vector<pid_t> family = with_children(first.pid());
  first.process().signal(SIGKILL);
  first.process().wait();
  CHECK(wait_until([&] { return std::ranges::all_of(family, has_ended); }));
  REQUIRE(std::filesystem::exists(first.socket()));
  const Process replacement(second);
  CHECK(wait_until([&] { return Connection::try_open(first.socket()).has_value(); }));
  CHECK(serves(first));
}

TEST_CASE("a stop lets attached apps run their hooks, and leaves nothing behind") {
  Daemon daemon(default_jdk(), with_fixtures());
  Process client(daemon.spawn("Probe", {"wait"}));
  const pid_t app = std::stoi(client.read_line());
  std::vector<int> family = daemon.await_spares();
  family.insert(family.end(), {app, daemon.status().template_pid});

  const bool by_signal = GENERATE(true, false);
  if (by_signal) {
    daemon.process().signal(SIGTERM);
  } else {
    output_of(daemon.control({"stop"}));
  }
  CHECK(daemon.process().wait().ok());
  CHECK(client.wait().exit_code() == 128 + SIGTERM);
  CHECK_THAT(client.out(), contains("hook\n"));
  CHECK(std::ranges::all_of(family, has_ended));
  CHECK_FALSE(std::filesystem::exists(daemon.socket()));
}

TEST_CASE("dead spares and a dead template are replaced, and apps outlive both") {
  const Daemon daemon(default_jdk(), with_fixtures());
  Process client(daemon.spawn("Probe", {"wait"}));
  const pid_t app = std::stoi(client.read_line());
  for (int round = 0; round < 3; ++round) {
    for (const int spare : daemon.await_spares()) ::kill(spare, SIGKILL);
    CHECK(serves(daemon));
  }
  const pid_t old = daemon.status().template_pid;
  ::kill(old, SIGKILL);
  REQUIRE(wait_until([old] { return has_ended(old); }));
  for (int round = 0; round < 4; ++round) CHECK(serves(daemon));
  CHECK(daemon.status().template_pid != old);
  CHECK_FALSE(has_ended(app));
}

TEST_CASE("an idle daemon stops its spares, and they still serve") {
  const Daemon daemon(default_jdk(), with_fixtures());
  const std::vector<pid_t> spares = daemon.await_stopped_spares();
  Process client(daemon.spawn("Probe", {"wait"}));
  CHECK(std::stoi(client.read_line()) == spares.front());
}

TEST_CASE("a spare keeps the numbers that a request may need from the VM's threads, and an app has them free") {
  const Daemon daemon(default_jdk(), with_fixtures());
  const pid_t spare = daemon.await_spares().front();
  const auto count_taken = [spare] {
    return std::ranges::count_if(numbered_entries(concat("/proc/", spare, "/fd")),
                                 [](int number) { return number < kReservedDescriptors; });
  };
  CHECK(count_taken() == kReservedDescriptors);
  Process client(daemon.spawn("Probe", {"wait"}));
  REQUIRE(std::stoi(client.read_line()) == spare);
  CHECK(count_taken() < 10);
}

TEST_CASE("once an app has ended, the next spare has the pages that it touched") {
  const Daemon daemon(default_jdk(), with_fixtures({"--", "-XX:+UseSerialGC"}));
  const uint64_t untouched_kb = memory_use(daemon.await_spares().back()).private_kb;
  output_of(daemon.spawn("Exercise"));
  constexpr uint64_t kAllocatedKb = 20'000;
  CHECK(wait_until([&] { return memory_use(daemon.await_spares().front()).private_kb > untouched_kb + kAllocatedKb; }));
  CHECK(memory_use(daemon.await_spares().back()).private_kb < kAllocatedKb);
  CHECK(serves(daemon));
}

TEST_CASE("reload takes a new configuration, and keeps the old one if it is bad") {
  const TempDir folder;
  const auto configure = [&folder](const std::string& options) {
    return folder.write("config.json", concat("\xEF\xBB\xBF{\r\n\t\"class_path\": [\"lib/*\"],\r\n\t\"vm_options\": [",
                                              options, "]\r\n}"));
  };
  folder.write("lib/e2e.jar", read_file(fixture_jar("e2e")));
  const Daemon daemon(default_jdk(), {"--config", configure("")});
  const pid_t first = daemon.status().template_pid;

  configure("\"-Xmx40m\"");
  CHECK(run(daemon.control({"reload"})).ok());
  const pid_t second = daemon.status().template_pid;
  CHECK(second != first);

  configure("\"-Xbogus\"");
  check_one_line_failure(run(daemon.control({"reload"})), 125, "Unrecognized option: -Xbogus");
  configure("7");
  check_one_line_failure(run(daemon.control({"reload"})), 125, "line 3: \"vm_options\": expected a string");
  CHECK(daemon.status().template_pid == second);
  CHECK(daemon.status().vm_options == Arguments{"-Xmx40m"});
  CHECK(serves(daemon));
}

TEST_CASE("a daemon that cannot start says why in one message") {
  const TempDir folder;
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"--config", folder / "missing.json"}, "missing.json: No such file"},
      {{"--config", folder.write("syntax.json", "{\n\"spares\": 1\n\"preload\": \"x\"}")},
       "syntax.json: parse error at line 3"},
      {{"--config", folder.write("key.json", "{\n\n\"prelod\": \"x\"}")}, "key.json: line 3: \"prelod\": unknown key"},
      {{"--config", folder.write("type.json", "{\"preload\": \"spares\",\n\"spares\": -1}")},
       "line 2: \"spares\": expected a whole number"},
      {{"--preload", folder / "missing.txt"}, "missing.txt: No such file"},
      {{"--preload", folder.write("list.txt", "# classes\njava.util.Map  # maps\n")}, "list.txt:2: "},
      {{"--profile", folder.write("new.profile", "# zygote profile 3\n")}, "from a later release"},
      {{"--", "-Xbogus"}, "Unrecognized option: -Xbogus"},
      {{"--", "Xmx1g"}, "does not start with a dash"},
      {{"--bogus"}, "--bogus"}};
  for (const auto& [arguments, cause] : cases) check_one_line_failure(failed_boot(default_jdk(), arguments), 1, cause);
  check_one_line_failure(failed_boot({.home = folder / "jdk"}, {}), 1, folder / "jdk");
  CHECK_THAT(failed_boot(default_jdk(), {"--", "-Xmx1k"}).err, contains("Too small maximum heap"));

  const std::string precious = folder.write("precious", "data");
  check_one_line_failure(run({.argv = {program("zygoted"), "--socket", precious}}), 1, "is not a socket");
  CHECK(read_file(precious) == "data");
}

TEST_CASE("a waiting client hears of a failed boot even if the refusal file cannot be written") {
  const TempDir folder;
  const std::string jar = folder.write("app.jar", read_file(fixture_jar("e2e")));
  Daemon daemon(default_jdk(),
                {"-cp", jar, "--preload", folder.write("list", "Probe"), "--refusal-file", folder / "absent/file"});
  folder.write("list", "no class");
  replace_file(jar, read_file(jar));  // so that the next request starts a boot
  check_one_line_failure(run(daemon.spawn("Probe", {"echo"})), 125, "list:1: ");
  CHECK(daemon.process().wait().exit_code() == 1);
  CHECK_THAT(daemon.log(), contains(folder / "absent/file"));
}

TEST_CASE("a client that cannot ask says why in one line, and exits with 125") {
  const TempDir folder;
  const auto client = [](const Arguments& arguments) {
    return run({.argv = Arguments{program("zygotectl")} + arguments, .env = {{"ZYGOTE_SOCKET", std::nullopt}}});
  };
  check_one_line_failure(client({"--socket", folder / "none", "spawn", "Main"}), 125,
                         "no daemon is listening on " + (folder / "none"));
  check_one_line_failure(client({"spawn", "Main"}), 125, "no socket is given");
  check_one_line_failure(client({"--socket", "s", "spawn"}), 125, "usage: zygotectl spawn");
  check_one_line_failure(client({"--socket", "s", "spawn", "--bogus", "Main"}), 125, "no option --bogus");
  check_one_line_failure(client({"--socket", std::string(200, 's'), "status"}), 125, "longer than");
}

TEST_CASE("a missing class in the preload list is logged, and a throwing initializer fails the boot") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  const Daemon daemon(
      jdk, with_fixtures({"--preload", folder.write("good", "\xEF\xBB\xBF# list\r\n\r\n\tProbe \r\n[B\r\nno.Such")}));
  CHECK_THAT(daemon.log(), contains("class no.Such not found"));
  CHECK(daemon.status().preloaded_classes == 2);

  const Result result =
      failed_boot(jdk, with_fixtures({"--preload", folder.write("bad", "Troublemaker"), "--", "-Dtrouble=fuse"}));
  CHECK(result.exit_code() == 1);
  CHECK_THAT(result.err, contains("initializer of Troublemaker") && contains("IOException: fuse") &&
                             contains("at Troubles.cause("));
}

TEST_CASE("the daemon serves requests while reading its configuration blocks") {
  const TempDir folder;
  const std::string config = folder.write("config.json", "{}");
  const Daemon daemon(default_jdk(), with_fixtures({"--config", config}));
  // Reading a FIFO blocks until its writer closes it. Opening one for writing waits for the reader.
  REQUIRE(::unlink(config.c_str()) == 0);
  REQUIRE(::mkfifo(config.c_str(), 0600) == 0);
  Process reload(daemon.control({"reload"}));
  UniqueFd writer = open_file(config, O_WRONLY);

  CHECK(output_of(daemon.spawn("Probe", {"echo", "served"})) == "[served]\n");
  write_all(writer.get(), "{}");
  writer.reset();
  CHECK(reload.wait().ok());
}

TEST_CASE("a bad request is refused, and the connection and the daemon go on") {
  const Daemon daemon(default_jdk(), with_fixtures());
  Connection connection = daemon.connect();
  const Program probe{.target = "Probe", .arguments = {"exit", "9"}};
  for (const SpawnRequest& request : {SpawnRequest{}, SpawnRequest{.program = probe, .descriptors = {1}},
                                      SpawnRequest{.program = {.target = "Probe", .properties = {"java.home=/"}}},
                                      SpawnRequest{.program = probe, .ignored_signals = {-1}}}) {
    CHECK_THROWS_AS(connection.call<StartedReply>(request), DaemonError);
  }
  connection.send(SpawnRequest{.program = probe, .has_directory = true}, std::array{open_file("/dev/null", 0).get()});
  CHECK_THROWS_WITH(connection.expect<StartedReply>(), contains("working directory: Not a directory"));

  connection.call<StartedReply>(SpawnRequest{.program = probe});
  CHECK(connection.expect<ExitedReply>().status == 9);

  send_frame(connection.socket(), "{\"version\": 1, \"type\": \"spawn\", \"target\": [");
  CHECK_THROWS_WITH(connection.expect<StartedReply>(), contains("parse error"));
  CHECK(serves(daemon));
}

}  // namespace
}  // namespace zygote::testing
