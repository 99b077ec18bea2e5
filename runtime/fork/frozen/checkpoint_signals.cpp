#include "runtime/fork/frozen/checkpoint_signals.h"

#include <unistd.h>

#include <array>
#include <atomic>

#include "base/signal_mask.h"

namespace zygote {
namespace {

using Action = struct sigaction;

std::atomic<bool> is_holding = false;
std::array<std::atomic<bool>, NSIG> has_come{};
Action action_of_jvm;

Action action_of(int signal) {
  Action action{};
  sigaction(signal, nullptr, &action);
  return action;
}

// HotSpot has one handler for all signals that go to Java. It always uses that for SIGQUIT, except under -Xrs.
Action action_for_java() {
  const Action action = action_of(SIGQUIT);
  return action.sa_handler == SIG_IGN ? Action{} : action;
}

void replace_handler(sighandler_t old, const Action& action) {
  for (int signal = 1; signal < NSIG; ++signal) {
    if (action_of(signal).sa_handler == old) sigaction(signal, &action, nullptr);
  }
}

void send_noted_signals() {
  for (int signal = 0; std::atomic<bool> & note : has_come) {
    if (note.exchange(false)) kill(getpid(), signal);
    ++signal;
  }
}

void note_signal(int signal) {
  has_come[static_cast<size_t>(signal)] = true;
  if (!is_holding) send_noted_signals();  // The release came while this handler ran.
}

}  // namespace

void hold_signals() noexcept {
  action_of_jvm = action_for_java();
  if (action_of_jvm.sa_handler == SIG_DFL) return;
  is_holding = true;
  Action noting{};
  noting.sa_handler = note_signal;
  noting.sa_flags = SA_RESTART;
  noting.sa_mask = all_signals();  // The freeze must not stop a thread in the handler.
  replace_handler(action_of_jvm.sa_handler, noting);
}

void release_signals() noexcept {
  replace_handler(note_signal, action_of_jvm);
  is_holding = false;
  send_noted_signals();
}

void make_held_signals_pending() noexcept { send_noted_signals(); }

sigset_t ignored_signals() noexcept {
  sigset_t ignored{};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (action_of(signal).sa_handler == SIG_IGN) sigaddset(&ignored, signal);
  }
  return ignored;
}

// The JDK has its Java handlers for the shutdown signals even if HotSpot has left those ignored.
sigset_t stop_ignoring(const sigset_t& signals) noexcept {
  sigset_t changed{};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) != 1 || action_of(signal).sa_handler != SIG_IGN) continue;
    const Action action = is_shutdown_signal(signal) ? action_for_java() : Action{};
    sigaction(signal, &action, nullptr);
    sigaddset(&changed, signal);
  }
  return changed;
}

void ignore_again(const sigset_t& signals) noexcept {
  Action ignoring{};
  ignoring.sa_handler = SIG_IGN;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) == 1) sigaction(signal, &ignoring, nullptr);
  }
}

}  // namespace zygote
