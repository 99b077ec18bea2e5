#include "runtime/hotspot/vm_threads.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"

namespace zygote {
namespace {

using namespace std::chrono_literals;

struct KernelThread {
  pid_t id = 0;
  std::string name;
  bool is_runnable = false;
};

std::vector<KernelThread> other_threads() {
  std::vector<KernelThread> threads;
  for (const pid_t id : numbered_entries("/proc/self/task")) {
    const std::optional<ProcessStat> stat = ProcessStat::read(concat("/proc/self/task/", id));
    if (!stat || id == getpid() || id == gettid()) continue;
    threads.push_back({id, stat->name(), stat->state() == 'R' || stat->state() == 'D'});
  }
  return threads;
}

// A thread may sleep for a moment in the middle of its work, so one look is not enough.
void wait_for_quiet(const auto& is_at_work, std::chrono::seconds limit) {
  constexpr int kQuietLooks = 3;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (int quiet = 0; quiet < kQuietLooks && std::chrono::steady_clock::now() < deadline;) {
    quiet = std::ranges::any_of(other_threads(), is_at_work) ? 0 : quiet + 1;
    std::this_thread::sleep_for(quiet == 0 ? 10ms : 1ms);
  }
}

}  // namespace

std::vector<pid_t> other_thread_ids() {
  std::vector<pid_t> ids;
  for (const KernelThread& thread : other_threads()) ids.push_back(thread.id);
  return ids;
}

void wait_until_settled() { wait_for_quiet(&KernelThread::is_runnable, 20s); }

// The dispatcher also sleeps while the thread that it has created starts, and that thread is then runnable. It has the
// dispatcher's name until it sets its own.
void wait_for_signal_dispatcher() {
  const auto is_dispatching = [](const KernelThread& thread) {
    return thread.is_runnable && (thread.name == "Signal Dispatch" || thread.name.starts_with("SIG"));
  };
  wait_for_quiet(is_dispatching, 1s);
}

void audit_native_threads(std::span<const pid_t> threads_of_new_vm, std::span<const std::string> java_thread_names) {
  constexpr size_t kKernelNameLength = 15;
  constexpr auto kStartedOnDemand = std::to_array<std::string_view>({"GC Thread#", "G1 ", "Shenandoah", "C1 ", "C2 "});
  for (const KernelThread& thread : other_threads()) {
    if (std::ranges::count(threads_of_new_vm, thread.id) > 0) continue;
    const std::string& name = thread.name;
    const auto is_same = [&name](const std::string& expected) { return expected.substr(0, kKernelNameLength) == name; };
    const auto is_prefix = [&name](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::none_of(java_thread_names, is_same) && std::ranges::none_of(kStartedOnDemand, is_prefix)) {
      throw Error(concat("native code left the thread \"", printable(name),
                         "\" running, and it would go on in every child; start it after the fork instead"));
    }
  }
}

}  // namespace zygote
