#include "runtime/child/child_process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <set>
#include <span>

#include "base/error.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "runtime/child/process_title.h"

namespace zygote {
namespace {

bool has_own_terminal = false;

void free_reserved_descriptors(std::span<const int> numbers_in_use) {
  static bool is_done = false;
  if (std::exchange(is_done, true)) return;
  std::set<int> ends(numbers_in_use.begin(), numbers_in_use.end());
  ends.insert(kReservedDescriptors);
  for (int first = STDERR_FILENO + 1; const int end : ends) {
    if (end > first && close_range(static_cast<unsigned>(first), static_cast<unsigned>(end - 1), 0) < 0) {
      for (int fd = first; fd < end; ++fd) close(fd);  // Linux has close_range() only since 5.9.
    }
    first = std::max(first, end + 1);
  }
}

void place_descriptors(std::map<int, UniqueFd> numbered) {
  const auto is_wanted = [&numbered](int fd) { return numbered.contains(fd); };
  for (auto& [number, descriptor] : numbered) {
    while (is_wanted(descriptor.get())) {
      descriptor.reset(check(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, descriptor.get() + 1), "descriptors"));
    }
  }
  // If java starts with standard output or error closed, the first file that the JVM opens gets that number. That file
  // is read-only, so writes to the stream fail, and no later file can get the number. A read-only /dev/null has the
  // same effect here.
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    // Standard input is still the template's /dev/null.
    if (!is_wanted(fd)) check(dup2(STDIN_FILENO, fd), "descriptors");
  }
  for (const auto& [number, descriptor] : numbered) check(dup2(descriptor.get(), number), "descriptors");
}

// Ignores the signals that the caller ignores, as far as java would. The JVM installs its handler regardless for any
// signal that it needs, except for the shutdown signals.
void ignore_signals(std::span<const int> signals) {
  for (const int signal : signals) {
    struct sigaction current {};
    if (sigaction(signal, nullptr, &current) < 0) continue;
    if (current.sa_handler == SIG_DFL || is_shutdown_signal(signal)) (void)std::signal(signal, SIG_IGN);
  }
}

// After fchdir(), the working directory is in the mount namespace in which its descriptor was opened. From there,
// relative paths would lead to all the files that the app's own namespace hides. So the child enters the directory
// again by its path.
void enter_directory_by_name() {
  const std::string path = std::filesystem::read_symlink("/proc/self/cwd");
  check(chdir(path.c_str()), concat("working directory ", path));
}

}  // namespace

std::vector<std::string> command_line_of(const SpawnRequest& request) {
  std::vector<std::string> words = request.program.shown_command_line;
  if (words.empty()) {
    words = {"java", request.program.target};
    words.insert(words.end(), request.program.arguments.begin(), request.program.arguments.end());
  }
  if (!request.nice_name.empty()) words.front() = request.nice_name;
  return words;
}

void note_own_terminal() { has_own_terminal = true; }

void make_room_for_descriptors() {
  constexpr rlim_t kAmpleLimit = 1024;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < kAmpleLimit) free_reserved_descriptors({});
}

void adopt_process_state(const SpawnRequest& request, OwnedDescriptors descriptors) {
  has_own_terminal = descriptors.terminal.has_value();
  if (descriptors.terminal) check(ioctl(descriptors.terminal->get(), TIOCSCTTY, 0), "controlling terminal");
  check(descriptors.directory ? fchdir(descriptors.directory->get()) : chdir("/"), "working directory");
  if (request.specialization.needs_mount_namespace()) enter_directory_by_name();
  // These two are closed first, because either may occupy a number that one of the request's descriptors needs.
  descriptors.terminal.reset();
  descriptors.directory.reset();
  place_descriptors(std::move(descriptors.numbered));
  free_reserved_descriptors(request.descriptors);
  if (request.umask) umask(*request.umask);
  ignore_signals(request.ignored_signals);
  adopt_command_line(command_line_of(request), request.environment);
  tzset();  // localtime_r() does not look at TZ again by itself
  if (!request.nice_name.empty()) set_process_name(request.nice_name);
  if (request.may_outlive_daemon()) prctl(PR_SET_PDEATHSIG, 0);
}

// The app is a session leader. When a session leader exits, the kernel sends SIGHUP to the foreground process group of
// its terminal, and the app's subprocesses are in that group. So this gives the foreground to a new group, whose only
// member has already exited.
void shield_subprocesses_from_sighup() {
  if (!has_own_terminal) return;
  (void)std::signal(kExitMarkSignal, [](int /*signal*/) {});
  const UniqueFd terminal(open("/dev/tty", O_RDONLY | O_CLOEXEC));
  if (!terminal) return;
  const sigset_t before = block_all_signals();
  alignas(16) std::array<char, 4096> stack{};
  const auto lead_group = [](void* /*argument*/) { return setpgid(0, 0); };
  const pid_t group = clone(lead_group, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_FILES, nullptr);
  if (group > 0) {
    tcsetpgrp(terminal.get(), group);
    waitpid(group, nullptr, __WALL);
  }
  set_signal_mask(before);
}

}  // namespace zygote
