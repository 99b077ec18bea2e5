#include "tests/bench/turns.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "tests/bench/race.h"
#include "tests/support/process.h"

namespace zygote::testing {
namespace {

// The first turn is longer, so that a JVM starts undisturbed.
constexpr int kFirstTurnMilliseconds = 600;
constexpr int kTurnMilliseconds = 200;

class Contestant {
 public:
  explicit Contestant(const Command& command) : command_(command) {}

  [[nodiscard]] bool has_ended() const { return has_ended_; }

  void take_turn(bool is_alone) {
    const Stopwatch stopwatch;
    const int length = process_ ? kTurnMilliseconds : kFirstTurnMilliseconds;
    if (process_) {
      process_->signal(SIGCONT);
    } else {
      end_.reset(static_cast<int>(::syscall(SYS_pidfd_open, process_.emplace(command_).pid(), 0)));
    }
    wait_for_end(is_alone ? -1 : length);
    // G1 would take a stop during a collection for a very slow collection, and enlarge the heap.
    while (!has_ended_ && is_collecting()) wait_for_end(1);
    if (!has_ended_) process_->signal(SIGSTOP);
    milliseconds_ += stopwatch.milliseconds();
  }

  TimedResult finish() { return {process_.value().wait(), milliseconds_}; }

 private:
  void wait_for_end(int milliseconds) {
    pollfd end{.fd = end_.get(), .events = POLLIN};
    has_ended_ = ::poll(&end, 1, milliseconds) == 1;
  }

  // During a collection no thread of the program runs, and one of the collector's does.
  [[nodiscard]] bool is_collecting() const {
    const std::string threads = concat("/proc/", process_.value().pid(), "/task/");
    return std::ranges::any_of(numbered_entries(threads), [&threads](pid_t id) {
      const std::optional<ProcessStat> stat = ProcessStat::read(concat(threads, id));
      return stat && stat->state() == 'R' && (stat->name().starts_with("GC Thread") || stat->name() == "VM Thread");
    });
  }

  const Command& command_;
  std::optional<Process> process_;
  UniqueFd end_;
  bool has_ended_ = false;
  double milliseconds_ = 0;
};

}  // namespace

std::array<TimedResult, 2> run_in_turns(const std::array<Command, 2>& commands) {
  Contestant first(commands[0]);
  Contestant second(commands[1]);
  while (!first.has_ended() || !second.has_ended()) {
    if (!first.has_ended()) first.take_turn(second.has_ended());
    if (!second.has_ended()) second.take_turn(first.has_ended());
  }
  return {first.finish(), second.finish()};
}

}  // namespace zygote::testing
