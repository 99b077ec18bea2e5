#pragma once

// These functions change the calling thread's signal mask. They make one system call and take no lock, so code may use
// them while the JVM is frozen.

#include <csignal>

namespace zygote {

// The JVM shuts down on these signals. It leaves one ignored if it is ignored when the JVM starts.
constexpr bool is_shutdown_signal(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

inline sigset_t all_signals() {
  sigset_t all{};
  ::sigfillset(&all);
  return all;
}

// Returns the previous mask.
inline sigset_t block_all_signals() {
  const sigset_t all = all_signals();
  sigset_t before{};
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  return before;
}

inline void set_signal_mask(const sigset_t& mask) { ::pthread_sigmask(SIG_SETMASK, &mask, nullptr); }

inline void unblock_all_signals() {
  sigset_t none{};
  ::sigemptyset(&none);
  set_signal_mask(none);
}

}  // namespace zygote
