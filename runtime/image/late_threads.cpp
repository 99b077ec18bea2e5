#include "runtime/image/late_threads.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <string_view>

#include "base/error.h"
#include "base/signal_mask.h"
#include "runtime/fork/frozen/parking.h"
#include "runtime/image/redirect.h"

namespace zygote {
namespace {

enum class LateThreads : int { kRunning, kParked, kWanted };

std::atomic<LateThreads> late_threads = LateThreads::kRunning;  // a futex word

void announce(LateThreads state) {
  late_threads = state;
  syscall(SYS_futex, &late_threads, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void await_late_threads() {
  ask_for_late_threads();
  while (late_threads == LateThreads::kWanted) {
    syscall(SYS_futex, &late_threads, FUTEX_WAIT_PRIVATE, LateThreads::kWanted, nullptr);
  }
}

int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  ask_for_late_threads();
  return pthread_cond_wait(condition, mutex);
}

// Nearly every program links some of the JDK's methods for files, and those know nothing of threads.
void* look_up_symbol(void* library, const char* name) {
  const auto is_prefix = [name](std::string_view prefix) { return std::string_view(name).starts_with(prefix); };
  if (std::ranges::none_of(std::array{"Java_java_io_", "Java_java_util_zip_", "Java_sun_nio_fs_"}, is_prefix)) {
    await_late_threads();
  }
  return dlsym(library, name);
}

int create_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*), void* argument) {
  await_late_threads();
  return pthread_create(thread, attributes, start, argument);
}

}  // namespace

void watch_for_need_of_threads() {
  const std::map<void*, void*> hooks{{find_c_function("pthread_cond_wait"), reinterpret_cast<void*>(wait_on_condition)},
                                     {find_c_function("dlsym"), reinterpret_cast<void*>(look_up_symbol)},
                                     {find_c_function("pthread_create"), reinterpret_cast<void*>(create_thread)}};
  if (redirect_calls(is_vm_library, hooks) < hooks.size()) {
    throw Error("this JDK cannot be saved as an image: its libjvm uses threads in an unknown way");
  }
}

// Only the main thread runs while the state is kParked, but the first thread may end that state at any time.
void ask_for_late_threads() noexcept {
  LateThreads expected = LateThreads::kParked;
  if (late_threads == expected && late_threads.compare_exchange_strong(expected, LateThreads::kWanted)) {
    syscall(SYS_futex, &late_threads, FUTEX_WAKE_PRIVATE, INT_MAX);
  }
}

void expect_late_threads() noexcept { late_threads = LateThreads::kParked; }

// The timeout is for what the hooks do not see, such as a signal, a request to compile a method, or a mutex that a
// parked thread holds.
void revive_late_threads(std::chrono::milliseconds longest_delay) noexcept {
  constexpr std::string_view kFailure = "Error occurred during initialization of VM\nunable to create native thread\n";
  const std::array<long, 2> timeout{0, static_cast<long>(std::chrono::nanoseconds(longest_delay).count())};
  syscall(SYS_futex, &late_threads, FUTEX_WAIT_PRIVATE, LateThreads::kParked, timeout.data());
  // A new thread inherits our signal mask, and a signal's frame would overflow the small stack on which it starts.
  const sigset_t usual = block_all_signals();
  if (revive_threads() != 0) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kFailure.data(), kFailure.size());
    _exit(1);
  }
  release_threads();
  set_signal_mask(usual);
  announce(LateThreads::kRunning);
}

}  // namespace zygote
