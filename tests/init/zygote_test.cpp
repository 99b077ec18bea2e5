// The real daemon under zygote-init and under systemd's protocols.

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <sstream>

#include "protocol/error.h"
#include "protocol/files.h"
#include "protocol/text.h"
#include "protocol/unix_socket.h"
#include "tests/init/running_init.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

const Account kSystemAccount{.uid = 61010, .gid = 61010};

// Other accounts may be unable to enter the build tree, so the jar is copied. `keys` ends with a comma.
std::string write_config(const TempDir& folder, std::string_view keys = "", const Jdk& jdk = default_jdk()) {
  folder.write("app.jar", read_file(fixture_jar("init")));
  return folder.write("zygote.json",
                      concat('{', keys, R"("class_path": ["app.jar"], "java_home": ")", jdk.home, "\"}"));
}

std::string zygote_service(std::string_view options = "") {
  return concat("on boot\n class_start default\nservice zygote ", program("app_process"),
                " -Xzygote / --zygote --config=zygote.json ", options, "\n console\n writepid zygote.pid\n",
                " socket zygote stream 600\n socket zygote_ctl stream 600\n");
}

Command zygotectl(const Arguments& arguments) { return {.argv = Arguments{program("zygotectl")} + arguments}; }

Command visit(const std::string& socket) { return zygotectl({"--socket", socket, "spawn", "Visitor", "a", "b"}); }

std::string visitor_output(uid_t uid = ::getuid()) { return concat(uid, " a,b\n"); }

UniqueFd send_android_request(const std::string& path, const Arguments& arguments) {
  UniqueFd socket = try_connect_unix(path);
  REQUIRE(socket);
  write_all(socket.get(), concat(arguments.size(), '\n', join(arguments, "\n"), '\n'));
  return socket;
}

std::string receive_some(const UniqueFd& socket) {
  pollfd entry{.fd = socket.get(), .events = POLLIN};
  REQUIRE(::poll(&entry, 1, static_cast<int>(patience().count() * 1000)) == 1);
  std::array<char, 256> buffer{};
  return {buffer.data(), static_cast<size_t>(check(::read(socket.get(), buffer.data(), buffer.size()), "read"))};
}

int receive_integer(const UniqueFd& socket) {
  const std::string bytes = receive_some(socket);
  REQUIRE(bytes.size() >= 4);
  uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8U | static_cast<unsigned char>(byte);
  return static_cast<int>(value);
}

bool has_ended(pid_t pid) { return !process_exists(pid) || status_field(pid, "State").starts_with('Z'); }

bool is_installed(const std::string& tool) { return run({.argv = {"sh", "-c", "command -v " + tool}}).ok(); }

TEST_CASE("Android's stanza runs: a killed zygote triggers onrestart, and spawns resume", "[arm]") {
  RunningInit init;
  write_config(init.folder(), R"("system_server": {"class": "Resident", "arguments": ["server.pid"]},)", EACH_JDK());
  const Arguments dependents{"audioserver", "cameraserver", "media", "netd"};
  std::string script = concat("service zygote ", program("app_process64"),
                              " -Xzygote /system/bin --zygote --start-system-server --socket-name=zygote"
                              " --config=@/zygote.json\n    class main\n    socket zygote stream 660 ",
                              ::getuid(), ' ', ::getgid(), R"(
    onrestart write @/request_state wake
    onrestart write @/state on
    onrestart restart audioserver
    onrestart restart cameraserver
    onrestart restart media
    onrestart restart netd
    writepid @/tasks
on boot
    class_start main
)");
  for (const std::string& name : dependents) {
    script += concat("service ", name, " sleep 1000\n class main\n writepid @/", name, '\n');
  }
  init.boot(script);

  const auto request_app = [&](const char* file) {
    return send_android_request(init.socket("zygote"), {"--runtime-args", "Resident", init.folder() / file});
  };
  const pid_t first_app = receive_integer(request_app("first"));
  CHECK(init.await_pid("first") == first_app);
  const pid_t zygote = init.await_pid("tasks");
  const pid_t server = init.await_pid("server.pid");
  CHECK(status_field(server, "PPid") == concat(zygote));
  CHECK(status_field(server, "Name") == "system_server");
  std::map<std::string, pid_t> before;
  for (const std::string& name : dependents) before[name] = init.await_pid(name);
  CHECK_FALSE(std::filesystem::exists(init.folder() / "state"));

  ::kill(zygote, SIGKILL);
  CHECK(init.await_file("request_state") == "wake");
  CHECK(init.await_file("state") == "on");
  const pid_t second_app = receive_integer(request_app("second"));
  CHECK(init.await_pid("second") == second_app);
  CHECK(status_field(second_app, "PPid") == concat(init.await_pid("tasks", zygote)));
  CHECK(init.await_pid("server.pid", server) > 0);
  CHECK(has_ended(server));
  for (const auto& [name, pid] : before) CHECK(init.await_pid(name, pid) > 0);

  CHECK(init.stop().ok());
  CHECK(has_ended(first_app));
  CHECK(has_ended(second_app));
}

TEST_CASE("the zygote exits when its system server dies, and init brings both back") {
  RunningInit init;
  write_config(init.folder(), R"("system_server": {"class": "Resident", "arguments": ["server.pid"]},)");
  init.boot(zygote_service("--start-system-server"));
  const pid_t server = init.await_pid("server.pid");
  const pid_t zygote = init.await_pid("zygote.pid");
  ::kill(server, SIGKILL);
  CHECK(status_field(init.await_pid("server.pid", server), "PPid") == concat(init.await_pid("zygote.pid", zygote)));
  CHECK_THAT(init.log(), contains("the system server was killed by signal 9"));
  CHECK(output_of(visit(init.socket("zygote_ctl"))) == visitor_output());
}

TEST_CASE("the system server and Java services have their own identities, and a socket's group is admitted") {
  if (::geteuid() != 0) return skip("needs root");
  if (!run({.argv = {program("zygotectl"), "--version"}, .account = kSystemAccount}).ok()) return skip("private build");
  RunningInit init;
  write_config(init.folder(), R"("system_server": {"class": "Resident", "arguments": ["server.pid"], "user": "61010",
                                                   "groups": ["61011"], "capabilities": ["kill"]},)");
  init.boot(concat("on boot\n class_start default\nservice zygote ", program("app_process"),
                   R"( / --zygote --start-system-server --config=zygote.json
    console
    socket zygote stream 600
    socket zygote_ctl stream 660 0 61010
service app Resident app.pid
    zygote
    user 61012
    priority 19
)"));
  const pid_t server = init.await_pid("server.pid");
  CHECK(status_field(server, "Uid") == "61010\t61010\t61010\t61010");
  CHECK(status_field(server, "Groups") == "61011");
  CHECK(status_field(server, "CapEff") == "0000000000000020");
  const pid_t app = init.await_pid("app.pid");
  CHECK(status_field(app, "Uid") == "61012\t61012\t61012\t61012");
  CHECK(status_field(app, "CapPrm") == "0000000000000000");

  Command member = visit(init.socket("zygote_ctl"));
  member.account = kSystemAccount;
  member.cwd = init.folder().path();
  CHECK(output_of(member) == visitor_output(kSystemAccount.uid));
  member.argv = zygotectl({"--socket", init.socket("zygote_ctl"), "spawn", "--uid", "0", "Visitor"}).argv;
  CHECK(run(member).exit_code() == kClientFailureStatus);
}

TEST_CASE("a Java class is supervised like any other service", "[arm]") {
  RunningInit init;
  write_config(init.folder());
  init.boot(
      concat("service web Resident web.pid\n zygote\n console\n setenv GREETING hello\n socket greeter stream 600\n"
             " writepid written.pid\n onrestart write restarted yes\n",
             zygote_service()));
  const auto greeting = [&] { return receive_some(try_connect_unix(init.socket("greeter"))); };
  const auto control = [&](const char* verb) {
    return output_of(zygotectl({"--socket", init.socket("zygote_ctl"), "service", verb, "web"}));
  };
  CHECK(greeting() == "hello");
  const pid_t first = init.await_pid("web.pid");
  CHECK(init.await_pid("written.pid") == first);
  CHECK(status_field(first, "PPid") == init.await_file("zygote.pid"));

  ::kill(first, SIGKILL);
  CHECK(init.await_file("restarted") == "yes");
  CHECK(greeting() == "hello");
  const pid_t second = init.await_pid("web.pid", first);
  control("stop");
  CHECK_FALSE(process_exists(second));
  CHECK(control("status") == "stopped\n");

  control("start");
  const pid_t third = init.await_pid("web.pid", second);
  init.properties().set("ctl.restart", "zygote");
  CHECK(init.await_pid("web.pid", third) > 0);
  CHECK_FALSE(std::filesystem::exists(init.folder() / "web.pid.bye"));
  CHECK(init.stop().ok());
  CHECK(read_file(init.folder() / "web.pid.bye") == "bye");
}

TEST_CASE("an unprivileged zygote serves Java services under a root init") {
  if (::geteuid() != 0) return skip("needs root");
  if (!run({.argv = {program("zygotectl"), "--version"}, .account = kSystemAccount}).ok()) return skip("private build");
  RunningInit init;
  write_config(init.folder());
  init.boot(zygote_service() + " user 61010\nservice app Resident app.pid\n zygote\n disabled\n user 61010\n");
  init.await_log("ready: template");
  init.properties().set("ctl.start", "app");
  INFO(init.log());
  CHECK(status_field(init.await_pid("app.pid"), "Uid") == "61010\t61010\t61010\t61010");
}

TEST_CASE("the zygote and a Java service run in a container whose first process is init") {
  const Arguments container{"unshare", "--pid", "--fork", "--kill-child", "--mount-proc"};
  if (!run({.argv = container + Arguments{"true"}}).ok()) return skip("cannot make a pid namespace");
  RunningInit init;
  write_config(init.folder());
  init.boot(zygote_service() + "service app Resident app.pid\n zygote\n", {}, {.argv = container});
  CHECK(init.await_pid("app.pid") > 1);
  init.properties().set("sys.powerctl", "shutdown");
  CHECK(init.process().wait().ok());
  CHECK(read_file(init.folder() / "app.pid.bye") == "bye");
}

TEST_CASE("a lazy zygote preloads when it is asked to") {
  RunningInit init;
  init.folder().write("classes", "Resident\nNoSuchClass\n");
  write_config(init.folder(), R"("preload": "classes",)");
  init.boot(zygote_service("--enable-lazy-preload"));
  CHECK(output_of(visit(init.socket("zygote_ctl"))) == visitor_output());
  CHECK_THAT(init.log(), !contains("NoSuchClass"));
  CHECK(receive_integer(send_android_request(init.socket("zygote"), {"--preload-default"})) == 0);
  init.await_log("NoSuchClass");
  CHECK(receive_integer(send_android_request(init.socket("zygote"), {"--preload-default"})) == 1);
}

TEST_CASE("app_process runs a class directly, with the natives") {
  Command command{.argv = {program("app_process"), "-Dstatus=3", "/system/bin", "--nice-name=x", "Visitor", "a", "b"},
                  .env = {{"CLASSPATH", fixture_jar("init")}, {"JAVA_HOME", EACH_JDK().home}}};
  const Result result = run(command);
  CHECK(result.out == visitor_output());
  CHECK(result.err.empty());
  CHECK(result.exit_code() == 3);

  command.argv = {program("app_process64"), "-cp", fixture_jar("init"), "/", "--application", "Visitor", "a", "b"};
  command.env["CLASSPATH"].reset();
  CHECK(run(command) == Result{.err = visitor_output()});
}

TEST_CASE("app_process names what its command line lacks") {
  const TempDir dir;
  const std::string config = "--config=" + dir.write("empty.json", "{}");
  const auto app_process = [](const Arguments& words) {
    return run({.argv = Arguments{program("app_process")} + words});
  };
  for (const Arguments& words : {Arguments{}, {"/system/bin"}, {"-Xmx1g", "/system/bin", "--nice-name=a"}}) {
    const Result result = app_process(words);
    CHECK_THAT(result.err, contains("Error: no class name or --zygote supplied.\nUsage: app_process"));
    CHECK(result.exit_code() == 10);
  }
  CHECK_THAT(app_process({"/", "--zygote", "--zygot"}).err, contains("unknown option --zygot"));
  CHECK_THAT(app_process({"/", "--zygote", "--socket-name=a.b", config}).err,
             contains("ANDROID_SOCKET_a_b names no socket"));
  CHECK_THAT(app_process({"/", "--zygote", "--start-system-server", config}).err, contains("needs \"system_server\""));
}

TEST_CASE("zygotectl reaches init's properties and services") {
  RunningInit init;
  init.boot("service a sleep 1000\n");
  const auto control = [&](const Arguments& words) {
    Command command = zygotectl(words);
    command.env["ZYGOTE_PROPERTY_SOCKET"] = init.socket("property_service");
    return run(command);
  };
  CHECK(control({"setprop", "x", "-1 2"}).ok());
  CHECK(control({"getprop", "x"}).out == "-1 2\n");
  CHECK(control({"getprop", "y", "else"}).out == "else\n");
  CHECK(control({"setprop", "x", ""}).ok());
  CHECK(control({"getprop"}).out == "[test.booted]: [1]\n[x]: []\n");
  CHECK(output_of(zygotectl({"service", "--socket-dir", init.socket("")})) ==
        "SERVICE  STATE    PID\na        stopped  -\n");
  CHECK(control({"service", "start", "a"}).ok());
  CHECK(control({"service", "status", "a"}).out == "running\n");
  const Result refused = control({"service", "stop", "b"});
  CHECK(refused.err == "zygotectl: there is no service \"b\"\n");
  CHECK(refused.exit_code() == kClientFailureStatus);
}

TEST_CASE("under socket activation the daemon notifies, feeds the watchdog and logs for the journal") {
  if (!is_installed("systemd-socket-activate")) return skip("systemd is not installed");
  const TempDir dir;
  const sockaddr_un address = unix_address(dir / "notify");
  const UniqueFd manager(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  REQUIRE(::bind(manager.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  const auto next_notice = [&] {
    std::string notice;
    while ((notice = receive_some(manager)) == "WATCHDOG=1") {
    }
    return notice;
  };
  const UniqueFd journal = open_file(dir / "journal", O_WRONLY | O_CREAT | O_APPEND, 0600);
  const std::string stream(trim(output_of({.argv = {"stat", "-c", "%d:%i", dir / "journal"}})));
  Process daemon(
      {.argv = {"systemd-socket-activate", "-l", dir / "android", "-l", dir / "socket", "--fdname=android:main", "-E",
                "NOTIFY_SOCKET=" + dir / "notify", "-E", "WATCHDOG_USEC=2000000", "-E", "JOURNAL_STREAM=" + stream,
                program("zygoted"), "--config", write_config(dir)},
       .descriptors = {{STDERR_FILENO, journal.get()}}});
  REQUIRE(wait_until([&] { return try_connect_unix(dir / "socket").get() >= 0; }));
  CHECK(next_notice() == "READY=1");
  CHECK(output_of(visit(dir / "socket")) == visitor_output());
  CHECK_THAT(receive_some(send_android_request(dir / "android", {"--get-pid"})), contains(concat(daemon.pid())));
  CHECK(receive_some(manager) == "WATCHDOG=1");

  daemon.signal(SIGHUP);
  CHECK_THAT(next_notice(), contains("RELOADING=1\nMONOTONIC_USEC="));
  CHECK(next_notice() == "READY=1");
  daemon.signal(SIGTERM);
  CHECK(next_notice() == "STOPPING=1");
  CHECK(daemon.wait().ok());
  CHECK(std::filesystem::is_socket(dir / "socket"));
  CHECK_THAT(read_file(dir / "journal"), contains("\n<6>ready: template"));
}

TEST_CASE("systemd accepts the units") {
  if (!is_installed("systemd-analyze")) return skip("systemd is not installed");
  const std::string scope = GENERATE("system", "user");
  const TempDir dir;
  for (const char* unit : {"zygote.socket", "zygote.service", "zygote-app@.service"}) {
    Arguments lines = split(read_file(source_file(concat("init/systemd/", scope, '/', unit))), '\n');
    for (std::string& line : lines) {
      if (line.starts_with("Exec")) line.insert(line.find('=') + 1, program(""));
    }
    dir.write(unit, join(lines, "\n"));
  }
  CHECK(run({.argv = {"systemd-analyze", "--" + scope, "--man=no", "verify", dir / "zygote.socket",
                      dir / "zygote.service", dir / "zygote-app@web.service"},
             .env = {{"XDG_RUNTIME_DIR", dir.path()}, {"SYSTEMD_UNIT_PATH", dir.path() + ":"}}}) == Result{});
}

TEST_CASE("the template unit's command limits its app, and stops it gently or by force") {
  const Daemon daemon(default_jdk(), {"-cp", fixture_jar("init")});
  const TempDir dir;
  std::filesystem::create_directory_symlink(daemon.folder().path(), dir / "zygote");
  const std::string unit = read_file(source_file("init/systemd/user/zygote-app@.service"));
  std::string line = split(unit.substr(unit.find("ExecStart=") + 10), '\n').front();
  line.replace(line.find("%t"), 2, dir.path()).replace(line.find("%i"), 2, "web");
  Process service({.argv = {"sh", "-c", concat("exec ", program(""), line)},
                   .env = {{"OPTIONS", "--rlimit nofile=321"}, {"CLASS", "Resident"}, {"ARGUMENTS", dir / "pid"}}});
  REQUIRE(wait_until([&] { return !try_read_file(dir / "pid").value_or("").empty(); }));
  const pid_t app = std::stoi(read_file(dir / "pid"));
  CHECK_THAT(read_file(concat("/proc/", app, "/limits")), contains(" 321 "));

  const int signal = GENERATE(SIGTERM, SIGKILL);
  service.signal(signal);
  CHECK(service.wait().exit_code() == (signal == SIGTERM ? 143 : -1));
  CHECK(wait_until([&] { return has_ended(app); }));
  CHECK(std::filesystem::exists(dir / "pid.bye") == (signal == SIGTERM));
}

TEST_CASE("the shipped rc file passes the check") {
  CHECK_THAT(output_of({.argv = {program("zygote-init"), "--check", source_file("init/zygote.rc")}}),
             contains("services 1, actions 1, skipped 0, errors 0"));
}

TEST_CASE("the board example boots, and its forked services take less memory than plain ones", "[arm]") {
  const std::string output = output_of(
      {.argv = {source_file("docs/examples/board/run"), program("")}, .env = {{"JAVA_HOME", default_jdk().home}}});
  CAPTURE(output);
  CHECK_THAT(output, contains("[board.status]: [listening]") && !contains("restarting"));
  for (const char* row : {"\nsystem_server ", "\nsensor ", "\nalarm ", "\nstatus "}) {
    std::istringstream figures(output.substr(output.rfind(row)));
    std::string name;
    int forked = 0;
    int plain = 0;
    figures >> name >> forked >> plain;
    CHECK((forked > 0 && forked < plain));
  }
}

}  // namespace
}  // namespace zygote::testing
