#include "cli/zygotectl/watched_run.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

#include "base/files.h"
#include "base/jdk/jdk.h"
#include "base/paths.h"
#include "base/signal_mask.h"
#include "base/signal_queue.h"
#include "base/text.h"

namespace zygote {
namespace {

// No JVM starts and ends in so short a time.
constexpr int kMillisecondsBetweenLooks = 8;

class LauncherSearch {
 public:
  explicit LauncherSearch(std::string assignment) : assignment_(std::move(assignment)) {
    for (const pid_t pid : numbered_entries("/proc")) older_.insert(pid);
  }

  void look(std::map<pid_t, SeenLauncher>& launchers) const {
    for (const pid_t pid : numbered_entries("/proc")) {
      if (older_.contains(pid) || launchers.contains(pid)) continue;
      if (std::optional<SeenLauncher> launcher = examine(concat("/proc/", pid))) launchers[pid] = *std::move(launcher);
    }
  }

 private:
  [[nodiscard]] std::optional<SeenLauncher> examine(const std::string& process) const {
    std::string path = link_target(AT_FDCWD, (process + "/exe").c_str());
    if (file_name(path) != "java" && file_name(path) != "javac") return std::nullopt;
    const std::optional<ToolFile> tool = examine_tool(path);
    const auto strings = [&](const char* file) { return split(try_read_file(process + file).value_or(""), '\0'); };
    const std::vector<std::string> words = strings("/cmdline");
    if (!tool || !tool->launcher || words.size() < 2 || std::ranges::count(strings("/environ"), assignment_) == 0 ||
        !is_jvm(process)) {
      return std::nullopt;
    }
    return SeenLauncher{std::move(path), {words.begin() + 1, words.end() - 1}};
  }

  // A JVM's child looks just like it until it calls exec, but has only one thread.
  static bool is_jvm(const std::string& process) { return numbered_entries(process + "/task").size() > 1; }

  std::string assignment_;
  std::set<pid_t> older_;
};

// The command gets the signal mask and the action for SIGCHLD that we were started with.
pid_t start_command(const std::vector<std::string>& words, std::string assignment, const sigset_t& mask,
                    sighandler_t on_child) {
  std::array<int, 2> ends{};
  check(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const UniqueFd failure(ends[0]);
  UniqueFd failure_of_child(ends[1]);
  const pid_t child = check(::fork(), "cannot fork");
  if (child == 0) {
    static_cast<void>(std::signal(SIGCHLD, on_child));
    set_signal_mask(mask);
    ::putenv(assignment.data());
    ::execvp(words.front().c_str(), c_strings(words).data());
    const int error = errno;
    ::_exit(::write(failure_of_child.get(), &error, sizeof error) > 0 ? 0 : kClientFailureStatus);
  }
  failure_of_child.reset();
  int error = 0;
  if (::read(failure.get(), &error, sizeof error) > 0) throw SystemError(concat("cannot run ", words.front()), error);
  return child;
}

}  // namespace

WatchedRun run_and_watch(const std::vector<std::string>& words, const std::string& assignment) {
  const LauncherSearch search(assignment);
  sigset_t mask{};
  ::pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  sigset_t awaited{};
  ::sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) ::sigaddset(&awaited, signal);
  const SignalQueue signals(awaited);
  // While SIGCHLD is ignored, the kernel discards a child's status.
  const pid_t child = start_command(words, assignment, mask, std::signal(SIGCHLD, SIG_DFL));

  WatchedRun run;
  while (check(::waitpid(child, &run.wait_status, WNOHANG), "cannot wait for the command") == 0) {
    search.look(run.launchers);
    pollfd queue{.fd = signals.get(), .events = POLLIN};
    if (::poll(&queue, 1, kMillisecondsBetweenLooks) != 1) continue;
    // The kernel sends a terminal's signals to the command too.
    if (const signalfd_siginfo info = signals.take(); info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL) {
      ::kill(child, static_cast<int>(info.ssi_signo));
    }
  }
  return run;
}

void end_like(int wait_status) {
  if (WIFEXITED(wait_status)) ::_exit(WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  ::prctl(PR_SET_DUMPABLE, 0);  // Our core must not replace the command's.
  static_cast<void>(std::signal(signal, SIG_DFL));
  sigset_t others = all_signals();
  ::sigdelset(&others, signal);
  set_signal_mask(others);
  static_cast<void>(std::raise(signal));
  ::_exit(128 + signal);  // The kernel spares pid 1 such signals.
}

}  // namespace zygote
