// What people type at zygotectl and zygoted, right or nearly so.

#include <fcntl.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

const Daemon& bare_daemon() {
  static const Daemon daemon(default_jdk(), {"-cp", "/no/such.jar", "--config-if-present", "/no/such.json"});
  return daemon;
}

}  // namespace

TEST_CASE("asking for help in any of the usual ways gives it") {
  const std::string help = output_of({.argv = {program("zygotectl"), "--help"}});
  CHECK_THAT(help, contains("Commands:\n  spawn "));
  CHECK(output_of({.argv = {program("zygotectl")}}) == help);
  CHECK(output_of({.argv = {program("zygotectl"), "help"}}) == help);
  CHECK_THAT(output_of({.argv = {program("zygotectl"), "help", "spawn"}}),
             contains("Usage: zygotectl spawn [OPTIONS] CLASS [ARG...] | --java WORD...\n") && contains("--timeout"));
}

TEST_CASE("spawn takes java's -cp, and leaves all that follows the class to the app") {
  CHECK(output_of(bare_daemon().control(
            Arguments{"spawn"} + with_fixtures({"--nice-name=x", "--", "Probe", "echo", "-cp", "[a,b]", "--help"}))) ==
        "[-cp, [a,b], --help]\n");
}

TEST_CASE("kill takes a signal as kill(1) does, and options on either side of the pid") {
  const std::string pid(trim(output_of(bare_daemon().spawn("Probe", {"wait"}, with_fixtures({"--detach"})))));
  CHECK(run(bare_daemon().control({"kill", pid, "-s", "STOP"})).ok());
  REQUIRE(wait_until([&] { return is_stopped(std::stoi(pid)); }));
  CHECK(run(bare_daemon().control({"kill", "-9", pid})).ok());
  CHECK(wait_until([&] { return has_ended(std::stoi(pid)); }));
}

TEST_CASE("a mistake is named, with its remedy") {
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
      {{"statis"}, "there is no command \"statis\""},
      {{"spawn", "-Xmx64m", "Main"}, "there is no option -Xmx64m; the VM's options go to zygoted"},
      {{"spawn", "--detach", "Missing"}, "cannot load the main class: java.lang.ClassNotFoundException: Missing"},
      {{"spawn", "--rlimit", "nofile=64", "Main"}, "descriptor 80 is open, and the limit of 64 files"},
      {{"record", "--output", "profile", "-cp", "x"}, "java's arguments go after \"--\""},
      {{"kill", "web"}, "\"web\" is not a pid"},
      {{"ps", "aux"}, "usage: zygotectl ps"},
      {{"stop", "--all"}, "not both"},
      {{"--socket-dir=", "stop"}, "--socket-dir needs a value"},
  }));
  const UniqueFd forgotten = open_file("/dev/null", O_RDONLY);
  Command command = bare_daemon().control(arguments);
  command.descriptors = {{80, forgotten.get()}};
  const Result result = run(command);
  CHECK(result.exit_code() == kClientFailureStatus);
  CHECK_THAT(result.err, contains(message));
}

TEST_CASE("an empty --socket does not fall back on ZYGOTE_SOCKET") {
  const Result result =
      run({.argv = {program("zygotectl"), "--socket", "", "stop"}, .env = {{"ZYGOTE_SOCKET", bare_daemon().socket()}}});
  CHECK_THAT(result.err, contains("stop needs --socket"));
}

TEST_CASE("the daemon points out a missing jar, and a VM option in the wrong place") {
  CHECK_THAT(bare_daemon().log(), contains("the class path has /no/such.jar, which does not exist"));
  CHECK_THAT(run({.argv = {program("zygoted"), "-Xmx64m"}}).err, contains("the VM's options go after \"--\""));
}

}  // namespace zygote::testing
