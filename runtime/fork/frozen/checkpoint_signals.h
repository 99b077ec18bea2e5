#pragma once

// A signal is meant for one process, but a checkpoint gives rise to many. These functions keep two things out of a
// checkpoint: the signals that come while it is taken, and the choice of its caller to ignore some, as nohup does.

#include <csignal>

namespace zygote {

// Between these two calls, a signal that Java would handle is only noted. The second call sends it again.
void hold_signals() noexcept;
void release_signals() noexcept;

// Moves the notes from memory to the kernel's set of pending signals, which a checkpoint lacks and execve() keeps.
// Every thread must have all signals blocked.
void make_held_signals_pending() noexcept;

sigset_t ignored_signals() noexcept;

// Gives those of the signals that are still ignored the actions that they would have in a JVM whose caller had ignored
// none, and returns them. Every thread must have all signals blocked.
sigset_t stop_ignoring(const sigset_t& signals) noexcept;

// This also discards any of them that is pending.
void ignore_again(const sigset_t& signals) noexcept;

}  // namespace zygote
