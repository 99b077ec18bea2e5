#include "runtime/image/clock_hooks.h"

#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "base/error.h"
#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/image/late_threads.h"
#include "runtime/image/redirect.h"

namespace zygote {
namespace {

using std::chrono::nanoseconds;
using std::chrono::seconds;

// Puts a wait in the list of those that wake_timed_waits() interrupts, for as long as this object exists.
class ListedWait {
 public:
  explicit ListedWait(pthread_cond_t* condition) : condition_(condition) {
    const std::scoped_lock lock(mutex);
    next_ = std::exchange(first, this);
  }
  ListedWait(const ListedWait&) = delete;
  ListedWait& operator=(const ListedWait&) = delete;
  ~ListedWait() {
    const std::scoped_lock lock(mutex);
    ListedWait** link = &first;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  // Returns whether there was any.
  static bool interrupt_all() {
    const std::scoped_lock lock(mutex);
    for (const ListedWait* wait = first; wait != nullptr; wait = wait->next_) pthread_cond_broadcast(wait->condition_);
    return first != nullptr;
  }

 private:
  inline static std::mutex mutex;
  inline static ListedWait* first = nullptr;

  pthread_cond_t* condition_;
  ListedWait* next_ = nullptr;
};

std::atomic<bool> may_be_frozen = true;
void (*clock_observer)() = nullptr;

// glibc keeps a condition variable's clock in one bit, whose place differs even between updates of one release. This is
// a new variable with the monotonic clock, so that bit is the only one that is set.
pthread_cond_t monotonic_mark;

void find_monotonic_mark() {
  pthread_condattr_t attributes{};
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&monotonic_mark, &attributes);
  if (std::ranges::count(monotonic_mark.__size, 0) != sizeof monotonic_mark.__size - 1) {
    throw Error("this C library cannot be saved as an image: it marks a condition variable's clock in an unknown way");
  }
}

bool uses_monotonic_clock(const pthread_cond_t& condition) {
  const char* const mark = std::ranges::find_if(monotonic_mark.__size, [](char byte) { return byte != 0; });
  return (__atomic_load_n(&condition.__size[mark - &monotonic_mark.__size[0]], __ATOMIC_RELAXED) & *mark) != 0;
}

// A 32-bit glibc has each function twice, for times whose seconds have 32 and 64 bits. A JDK may use either.
template <class Seconds>
struct ClockHooks {
  struct Time {
    Seconds whole;
    long fraction;
  };

  static Time to_time(nanoseconds time) {
    return {static_cast<Seconds>(time / seconds(1)), static_cast<long>((time % seconds(1)).count())};
  }

  static int read_clock(clockid_t clock, Time* time) {
    const bool is_kernel_clock = !may_be_frozen && movable_clock.offset() == nanoseconds::zero();
    if (clock != CLOCK_MONOTONIC || is_kernel_clock) return real_read_clock(clock, time);
    *time = to_time(movable_clock.now());
    return 0;
  }

  static int wait(pthread_cond_t* condition, pthread_mutex_t* mutex, const Time* deadline) {
    ask_for_late_threads();
    if (!uses_monotonic_clock(*condition)) return real_wait(condition, mutex, deadline);
    std::optional<ListedWait> listed;
    if (may_be_frozen) listed.emplace(condition);
    const nanoseconds wanted = seconds(deadline->whole) + nanoseconds(deadline->fraction);
    const Time on_kernel_clock = to_time(std::max(wanted - movable_clock.offset(), nanoseconds::zero()));
    const int result = real_wait(condition, mutex, &on_kernel_clock);
    // After a restore, the kernel's clock may be past the deadline while ours is not. HotSpot then waits again.
    return result == ETIMEDOUT && movable_clock.now() < wanted ? 0 : result;
  }

  static bool install(const char* name_of_read, const char* name_of_wait) {
    real_read_clock = reinterpret_cast<decltype(real_read_clock)>(find_c_function(name_of_read));
    real_wait = reinterpret_cast<decltype(real_wait)>(find_c_function(name_of_wait));
    const auto redirect = [](auto* real, auto* hook) {
      return redirect_calls(is_vm_library, {{reinterpret_cast<void*>(real), reinterpret_cast<void*>(hook)}}) > 0;
    };
    return redirect(real_read_clock, read_clock) && redirect(real_wait, wait);
  }

  static int read_observed_clock(clockid_t clock, Time* time) {
    clock_observer();
    return read_unobserved_clock(clock, time);
  }

  static bool observe(const char* name_of_read) {
    const auto replace = [](decltype(&read_clock) present) {
      read_unobserved_clock = present;
      return redirect_calls(is_vm_library,
                            {{reinterpret_cast<void*>(present), reinterpret_cast<void*>(read_observed_clock)}}) > 0;
    };
    return replace(real_read_clock != nullptr ? read_clock
                                              : reinterpret_cast<decltype(&read_clock)>(find_c_function(name_of_read)));
  }

  inline static decltype(&read_clock) read_unobserved_clock = nullptr;
  inline static decltype(&read_clock) real_read_clock = nullptr;
  inline static decltype(&wait) real_wait = nullptr;
};

}  // namespace

void give_vm_movable_clock() {
  find_monotonic_mark();
  if (!ClockHooks<long>::install("clock_gettime", "pthread_cond_timedwait") &&
      !ClockHooks<int64_t>::install("__clock_gettime64", "__pthread_cond_timedwait64")) {
    throw Error("this JDK cannot be saved as an image: its libjvm reads the clock in an unknown way");
  }
}

void observe_vm_clock(void (*observer)()) {
  clock_observer = observer;
  if (!ClockHooks<long>::observe("clock_gettime") && !ClockHooks<int64_t>::observe("__clock_gettime64")) {
    throw Error("libjvm reads the clock in an unknown way");
  }
}

// A listed thread may not have begun its wait yet, and would then miss the broadcast. So this repeats until all have
// left the list.
void wake_timed_waits() {
  may_be_frozen = false;
  while (ListedWait::interrupt_all()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace zygote
