#include "cli/service/checkpoint_trigger.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/zjava/checkpoints.h"

namespace zygote {
namespace {

using namespace std::chrono_literals;

// Returns false as soon as the app has ended.
bool outlives(const UniqueFd& app, std::chrono::milliseconds time) {
  pollfd end{.fd = app.get(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(::poll(&end, 1, static_cast<int>(std::min<int64_t>(time.count(), INT_MAX)))) == 0;
}

void run_checkpoint_command(const std::vector<std::string>& words) {
  pid_t pid = 0;
  const int error = ::posix_spawnp(&pid, words[0].c_str(), nullptr, nullptr, c_strings(words).data(), environ);
  if (error != 0) throw SystemError(concat("cannot run ", words[0]), error);
  int status = 0;
  if (TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0)) < 0 || status != 0) throw Error(concat(words[0], " has failed"));
}

// The app may not listen yet, or a client's connection may be in the way. So this tries again after 1, 2, 4 and up to
// 64 seconds.
void trigger_checkpoint(const Service& service, pid_t pid, const UniqueFd& app) {
  std::vector<std::string> command = service.settings.checkpoint_command;
  if (!outlives(app, service.settings.checkpoint_delay.value())) return;
  for (std::chrono::seconds pause = 1s;; pause *= 2) {
    try {
      if (!command.empty()) run_checkpoint_command(command);
      command.clear();
      ask_for_checkpoint(pid);
      return service.log("its checkpoint is saved");
    } catch (const Error& error) {
      if (pause > 64s) return service.log(concat("goes on without a checkpoint: ", error.what()));
      if (pause == 4s) service.log(concat("has no checkpoint yet: ", error.what()));
    }
    if (!outlives(app, pause)) return;
  }
}

}  // namespace

void start_checkpoint_trigger(const Service& service) {
  const pid_t pid = ::getpid();
  const UniqueFd app(static_cast<int>(check(::syscall(SYS_pidfd_open, pid, 0), "cannot watch the app")));
  if (const pid_t child = check(::fork(), "cannot fork"); child != 0) {
    return static_cast<void>(TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0)));
  }
  if (::fork() == 0) {
    ::prctl(PR_SET_NAME, "checkpointer");
    // The service's sockets must close when the service closes them.
    for (const int fd : numbered_entries("/proc/self/fd")) {
      if (fd > STDERR_FILENO && fd != app.get() && fd != service.order.log) ::close(fd);
    }
    trigger_checkpoint(service, pid, app);
  }
  ::_exit(0);
}

}  // namespace zygote
