#include "tests/support/daemon.h"

#include <fcntl.h>

#include <csignal>

#include "protocol/error.h"
#include "protocol/files.h"
#include "protocol/text.h"
#include "tests/support/paths.h"
#include "tests/support/wait.h"

namespace zygote::testing {

Daemon::Daemon(const Jdk& jdk, const Arguments& arguments, Command setting)
    : log_(open_file(folder_ / "log", O_WRONLY | O_CREAT | O_APPEND, 0600)),
      process_(daemon_command(jdk, arguments, std::move(setting))) {
  wait_until_ready();
}

Command Daemon::daemon_command(const Jdk& jdk, const Arguments& arguments, Command setting) const {
  setting.argv =
      setting.argv + Arguments{program("zygoted"), "--socket", socket(), "--java-home", jdk.home} + arguments;
  setting.descriptors.insert({{1, log_.get()}, {2, log_.get()}});
  if (const std::optional<Account>& owner = setting.account) {
    check(::chown(folder_.path().c_str(), owner->uid, owner->gid), "cannot give the daemon its folder");
  }
  return setting;
}

std::string Daemon::log() const { return read_file(folder_ / "log"); }

Command Daemon::control(const Arguments& arguments) const {
  return {.argv = Arguments{program("zygotectl"), "--socket", socket()} + arguments};
}

Command Daemon::spawn(const std::string& main_class, const Arguments& arguments, const Arguments& options) const {
  return control(Arguments{"spawn"} + options + Arguments{main_class} + arguments);
}

void Daemon::wait_until_ready() {
  Result status;
  const bool settled = wait_until([&] {
    status = run(control({"status", "--json"}));
    return shows_state(status.out, "ready") || !process_.running();
  });
  if (!settled || !process_.running()) {
    throw Error(concat("zygoted did not get ready\n--- status\n", status.out, status.err, "--- log\n", log()));
  }
}

Result Daemon::stop() {
  process_.signal(SIGTERM);
  return process_.wait();
}

bool shows_state(std::string status, std::string_view state) {
  std::erase(status, ' ');
  return status.find(concat(R"("state":")", state, '"')) != std::string::npos;
}

}  // namespace zygote::testing
