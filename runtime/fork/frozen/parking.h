#pragma once

// Stops a process's threads, and starts them again in a fork of it.
//
// A stopped thread may hold any lock. So from freeze_threads() until release_threads(), the caller may only make system
// calls. It must not use malloc, stdio, exceptions or dlsym.

#include <sys/types.h>

#include <array>
#include <chrono>

#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

// The state that the kernel keeps for each thread, and that clone() does not copy.
struct KernelThreadState {
  void* robust_list = nullptr;
  size_t robust_list_size = 0;
  void* exit_word = nullptr;  // The kernel clears this word when the thread ends. pthread_join() waits for that.
  std::array<char, 16> name{};
};

enum class FreezeResult {
  kFrozen,
  kThreadDidNotStop,  // A thread blocks the signal, or is in an uninterruptible sleep in the kernel.
  kLoaderLockHeld,
  kOwnedMutexHeld,
};

// Returns the address of the word that the kernel will clear when the calling thread ends. The result is null if the
// kernel cannot be asked, as when it was built without CONFIG_CHECKPOINT_RESTORE.
void* ask_for_exit_word() noexcept;

// Parks all other threads, which means that each sleeps in a signal handler. A lock that records its owner's id could
// not be unlocked in a child. So if a thread holds such a lock, this lets the threads run and tries again. After a
// failure, the process must exit or call cancel_freeze().
FreezeResult freeze_threads(const ProcessSurvey& survey, std::chrono::milliseconds timeout) noexcept;

// Lets the threads go on in this process.
void cancel_freeze() noexcept;

// Forks with a raw system call, and makes the child a child of our parent, the daemon. glibc's fork() cannot be used,
// because it would wait for malloc's locks, and would mark the parked threads' stacks as free for reuse.
pid_t fork_frozen() noexcept;

// With these two, the first thread of a restored process takes the place of the one that was saved.
KernelThreadState save_kernel_state() noexcept;
void continue_as_thread(const KernelThreadState& state) noexcept;

void block_in_parked_threads(int signal) noexcept;

// In the child, creates a new kernel thread for each parked thread, and gives its id to glibc and HotSpot. The new
// threads wait for release_threads(). The caller must have all signals blocked. Returns 0 or an errno.
int revive_threads() noexcept;
// Does that for ProcessSurvey::main_thread alone. A later revive_threads() then does it for the others.
int revive_main_thread() noexcept;

void release_threads() noexcept;

}  // namespace zygote
