// Work that may block, such as asking a directory server or reading from a slow disk, holds up no other request.

#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/daemon.h"
#include "tests/support/test.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

// Runs the command while strace holds up each of the daemon's system calls on the path.
void check_others_are_served(const Daemon& daemon, const std::string& path, const Command& command) {
  const std::string log = daemon.folder() / "blocked";
  const auto has_logged = [&log](const std::string& text) {
    return try_read_file(log).value_or("").find(text) != std::string::npos;
  };
  std::optional<Process> tracer;
  tracer.emplace(Command{.argv = {"sh", "-c", R"(exec strace "$@" 2>&1)", "-", "-f", "-p", concat(daemon.pid()), "-o",
                                  log, "-P", path, "-e", "trace=%file", "-e", "inject=%file:delay_exit=1000s"}});
  tracer->read_until("attached");
  Process blocked(command);
  REQUIRE(wait_until([&] { return has_logged(path); }));

  CHECK(output_of(daemon.spawn("Probe", {"echo", "served"})) == "[served]\n");
  CHECK(blocked.running());
  tracer.reset();
  CHECK(blocked.wait().ok());
}

TEST_CASE("a blocked look-up of an account, a blocked ps and a blocked stamp hold up no request") {
  if (!can_trace() || ::geteuid() != 0) return skip("needs strace, and root");
  const TempDir folder;
  const auto configure = [&folder](const std::string& jar) {
    return folder.write("zygote.json", concat(R"({"class_path": [")", jar, "\"]}"));
  };
  const Daemon daemon(default_jdk(), {"--config", configure(fixture_jar("e2e"))});
  check_others_are_served(daemon, "/etc/group", daemon.spawn("Probe", {"echo"}, {"--user", "root"}));

  Process app(daemon.spawn("Shortcuts", {"read"}));
  check_others_are_served(daemon, concat("/proc/", app.read_line(), "/smaps_rollup"), daemon.control({"ps"}));

  const std::string jar = folder.write("more.jar", read_file(fixture_jar("e2e")));
  configure(jar);
  check_others_are_served(daemon, jar, daemon.control({"reload"}));
}

}  // namespace
}  // namespace zygote::testing
