#include "tests/e2e/e2e_support.h"

#include <filesystem>

#include "protocol/client/connection.h"
#include "protocol/files.h"
#include "protocol/text.h"
#include "tests/support/paths.h"

namespace zygote::testing {

Arguments with_fixtures(const Arguments& rest) { return Arguments{"-cp", fixture_jar("e2e")} + rest; }

std::string built_fixture(const std::string& name) {
  return std::filesystem::path(fixture_jar("e2e")).replace_filename(name);
}

StatusReply status_of(const Daemon& daemon) {
  return Connection::open(daemon.socket()).call<StatusReply>(StatusRequest{});
}

Result failed_boot(const Jdk& jdk, const Arguments& arguments) {
  const TempDir folder;
  // A daemon that starts after all ends by itself, with status 0.
  return run({.argv = Arguments{program("zygoted"), "--socket", folder / "socket", "--java-home", jdk.home,
                                "--idle-timeout", "1"} +
                      arguments});
}

bool is_running(pid_t pid) {
  const std::string status = try_read_file(concat("/proc/", pid, "/status")).value_or("");
  return !find_field(status, "State:").value_or("Z").starts_with('Z');
}

}  // namespace zygote::testing
