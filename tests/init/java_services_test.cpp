// Services that zygote-init has a zygote fork.

#include <csignal>
#include <filesystem>
#include <sstream>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/init/running_init.h"
#include "tests/init/zygote_setup.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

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
  CHECK(proc_status(first, "PPid:") == init.await_file("zygote.pid"));

  ::kill(first, SIGKILL);
  CHECK(init.await_file("restarted") == "yes");
  CHECK(greeting() == "hello");
  const pid_t second = init.await_pid("web.pid", first);
  control("stop");
  CHECK_FALSE(process_exists(second));
  CHECK(control("status") == "stopped\n");

  control("start");
  CHECK(init.await_pid("web.pid", second) > 0);
  CHECK(std::filesystem::remove(init.folder() / "web.pid.bye"));
  CHECK(init.stop().ok());
  CHECK(read_file(init.folder() / "web.pid.bye") == "bye");
}

TEST_CASE("an unprivileged zygote serves Java services under a root init") {
  if (!may_run_as_stranger()) return skip("needs root, and a build that other users can reach");
  RunningInit init;
  write_config(init.folder());
  init.boot(zygote_service() + " user 61010\nservice app Resident app.pid\n zygote\n disabled\n user 61010\n");
  init.await_log("ready: template");
  init.properties().set("ctl.start", "app");
  INFO(init.log());
  CHECK(proc_status(init.await_pid("app.pid"), "Uid:") == "61010\t61010\t61010\t61010");
}

TEST_CASE("the zygote and a Java service run in a container whose first process is init") {
  if (!may_make_namespaces()) return skip("cannot make a pid namespace");
  RunningInit init;
  write_config(init.folder());
  init.boot(zygote_service() + "service app Resident app.pid\n zygote\n", {}, {.argv = kContainer});
  CHECK(init.await_pid("app.pid") > 1);
  init.properties().set("sys.powerctl", "shutdown");
  CHECK(init.process().wait().ok());
  CHECK(read_file(init.folder() / "app.pid.bye") == "bye");
}

TEST_CASE("the system server example boots, and its forked services take less memory than plain ones", "[arm]") {
  const std::string output = output_of({.argv = {source_file("docs/examples/system-server/run"), program("")},
                                        .env = {{"JAVA_HOME", default_jdk().home}}});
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
