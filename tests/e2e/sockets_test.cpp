// How clients find the daemon.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/javac.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("every activated socket is served") {
  if (!std::filesystem::exists("/usr/bin/systemd-socket-activate")) return skip("systemd is not installed");
  const TempDir folder;
  Arguments activate{"systemd-socket-activate", "--fdname=one:android:two:android"};
  for (const char* name : {"first", "android1", "second", "android2"})
    activate = activate + Arguments{"-l", folder / name};
  const Process daemon(
      {.argv = activate + Arguments{program("zygoted"), "--java-home", default_jdk().home} + with_fixtures()});
  REQUIRE(wait_until([&] { return static_cast<bool>(try_connect_unix(folder / "android2")); }));

  const auto spawn_at = [&folder](const char* name) {
    return output_of({.argv = {program("zygotectl"), "--socket", folder / name, "spawn", "Probe", "echo", name}});
  };
  CHECK(spawn_at("first") == "[first]\n");
  CHECK(spawn_at("second") == "[second]\n");
  for (const char* name : {"android1", "android2"}) {
    const UniqueFd android = try_connect_unix(folder / name);
    write_all(android.get(), "1\n--get-pid\n");
    ::shutdown(android.get(), SHUT_WR);
    REQUIRE(wait_until([&] { return has_hung_up(android.get()); }));
    CHECK(read_to_end(android.get()).ends_with(concat(daemon.pid())));
  }
}

TEST_CASE("init's socket folder names its zygote for every command") {
  const Daemon daemon(default_jdk(), with_fixtures());
  const TempDir sockets;
  const auto control = [&sockets](const Arguments& arguments) {
    return Command{.argv = Arguments{program("zygotectl")} + arguments, .env = {{"ZYGOTE_SOCKET", sockets / "other"}}};
  };
  const Arguments in_folder{"--socket-dir", sockets.path()};
  std::filesystem::create_symlink(daemon.socket(), sockets / "board_ctl");
  Process client(control(in_folder + Arguments{"spawn", "Probe", "wait"}));
  const std::string pid = client.read_line();
  CHECK_THAT(output_of(control(in_folder + Arguments{"ps"})), contains(pid));

  sockets.write("alarm_ctl", "");
  CHECK_THAT(run(control(in_folder + Arguments{"ps"})).err, contains("alarm_ctl, board_ctl: choose one"));
  CHECK_THAT(output_of(daemon.control(in_folder + Arguments{"ps"})), contains(pid));

  std::filesystem::rename(sockets / "board_ctl", sockets / "zygote_ctl");
  CHECK_THAT(output_of(control(Arguments{"status"} + in_folder)), contains("ready"));
  output_of(control(Arguments{"kill"} + in_folder + Arguments{pid}));
  CHECK_THAT(client.wait().out, contains("hook\n"));
}

TEST_CASE("kill ends the subprocesses of an app of zjava's") {
  const TempDir folder;
  const std::string classes = compile(folder, "classes", {{"Parent.java", R"(class Parent {
    public static void main(String[] args) throws Exception {
      Process child = new ProcessBuilder("sleep", "300").start();
      System.out.println(ProcessHandle.current().pid());
      System.out.println(child.pid());
      child.waitFor();
    }
  })"}});
  const auto command = [&folder](const std::string& name, const Arguments& arguments) {
    return Command{.argv = Arguments{program(name)} + arguments,
                   .env = {{"PATH", default_jdk().home + "/bin:/usr/bin:/bin"},
                           {"ZYGOTE_DIR", folder / "zygote"},
                           {"ZYGOTE_REQUIRE_FORK", "1"},
                           {"ZYGOTE_SOCKET", std::nullopt}}};
  };
  const std::shared_ptr<void> stop_builders(nullptr, [&](void* /*none*/) {
    run(command("zygotectl", {"stop", "--all"}));
  });
  Process client(command("zjava", {"-cp", classes, "Parent"}));
  const std::string app = client.read_line();
  const std::string subprocess = client.read_line();
  CHECK_THAT(run(command("zygotectl", {"kill", subprocess})).err, contains("zjava has no app with pid"));

  output_of(command("zygotectl", {"kill", "-s", GENERATE("TERM", "KILL"), app}));
  CHECK_FALSE(client.wait().ok());
  CHECK(wait_until([&] { return has_ended(std::stoi(subprocess)); }));
}

}  // namespace
}  // namespace zygote::testing
