#include "runtime/fork/frozen/parking.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "base/text.h"
#include "base/unique_fd.h"
#include "runtime/fork/frozen/held_locks.h"

namespace zygote {
namespace {

using Clock = std::chrono::steady_clock;

// All that is needed to revive one thread. It is a local variable of the signal handler, so it lives on the parked
// thread's own stack.
struct ParkedThread {
  alignas(16) std::array<char, 2048> revival_stack;
  ucontext_t context;
  ParkedThread* next;
  void* thread_pointer;
  // These point to glibc's and HotSpot's copies of the thread's id.
  pid_t* cached_id;
  pid_t* id_in_vm;  // null unless the thread is HotSpot's
  pid_t id_in_template;
  KernelThreadState kernel;
  sigset_t* signal_mask;  // The thread gets this mask when it returns from the handler.
  int releases_before_thaw;
  std::atomic<bool> is_revived;
};

constexpr size_t kMaxThreads = 4096;

const ProcessSurvey* surveyed = nullptr;
struct sigaction displaced_action;
std::atomic<ParkedThread*> parked_threads = nullptr;
std::atomic<int> parked_count = 0;
std::atomic<int> release_count = 0;  // a futex word
std::atomic<bool> is_freeze_cancelled = false;

// The JVM must not use this signal itself. HotSpot uses SIGUSR2, and the JDK's I/O code uses SIGRTMAX-2.
int park_signal() { return SIGRTMIN + 7; }

char* own_descriptor() { return reinterpret_cast<char*>(pthread_self()); }

pid_t* own_cached_id() { return reinterpret_cast<pid_t*>(own_descriptor() + surveyed->tid_offset); }

// Returns the address of HotSpot's copy of this thread's id, or null. A thread that is attaching to the JVM or
// detaching from it may have no record in HotSpot, or a record that is not filled in yet.
pid_t* own_id_in_vm() {
  if (!surveyed->vm_threads) return nullptr;
  const ProcessSurvey::VmThreads& way = *surveyed->vm_threads;
  auto* const thread = static_cast<std::byte*>(pthread_getspecific(way.key));
  std::byte* const os_thread = thread != nullptr ? field_at<std::byte*>(thread, way.os_thread_in_thread) : nullptr;
  if (os_thread == nullptr) return nullptr;
  auto& id = field_at<pid_t>(os_thread, way.id_in_os_thread);
  return id == gettid() ? &id : nullptr;
}

void wait_for_release(int releases_so_far) {
  while (release_count == releases_so_far) syscall(SYS_futex, &release_count, FUTEX_WAIT_PRIVATE, releases_so_far, 0);
}

void wake_parked_threads() {
  ++release_count;
  syscall(SYS_futex, &release_count, FUTEX_WAKE_PRIVATE, INT_MAX);
}

// A new thread is not registered for restartable sequences (rseq). glibc's sched_getcpu() reads the rseq area, so
// without this it would keep returning the CPU on which the thread last ran in the template.
void register_for_rseq() {
#if __has_include(<sys/rseq.h>)
  auto* const area = reinterpret_cast<rseq*>(static_cast<char*>(__builtin_thread_pointer()) + __rseq_offset);
  // A seccomp filter may refuse the call. glibc must learn of that, or it aborts when its next thread cannot register.
  if (__rseq_size != 0 && syscall(SYS_rseq, area, std::max(32U, __rseq_size), 0, RSEQ_SIG) < 0) {
    area->cpu_id = static_cast<uint32_t>(RSEQ_CPU_ID_REGISTRATION_FAILED);
  }
#endif
}

void restore_kernel_state(const KernelThreadState& state) {
  syscall(SYS_set_robust_list, state.robust_list, state.robust_list_size);
  prctl(PR_SET_NAME, state.name.data());
  syscall(SYS_set_tid_address, state.exit_word);
}

// This is the signal handler that parks a thread. In the template it returns only if the freeze must let the threads
// run again, so that one can release a lock. In a child, a new kernel thread resumes at the return from getcontext().
// When that thread returns from the handler, the kernel restores the registers and signal mask of the parked thread.
void park(int /*signal*/, siginfo_t* /*details*/, void* interrupted) {
  const int saved_errno = errno;
  const int releases_so_far = release_count;
  if (is_freeze_cancelled) return;  // The signal has come late, to a thread that had blocked it.
  ParkedThread self;
  self.thread_pointer = __builtin_thread_pointer();
  self.cached_id = own_cached_id();
  self.id_in_vm = own_id_in_vm();
  self.id_in_template = gettid();
  self.signal_mask = &static_cast<ucontext_t*>(interrupted)->uc_sigmask;
  self.kernel = save_kernel_state();
  getcontext(&self.context);
  if (!self.is_revived) {
    self.next = parked_threads.exchange(&self);
    ++parked_count;  // This atomic write makes all of `self` visible to the freezing thread.
    wait_for_release(releases_so_far);
    --parked_count;
  }
  errno = saved_errno;
}

// A child's new kernel thread starts here, on the small revival stack, and then jumps into park() on the old stack.
int revive(void* argument) {
  auto& self = *static_cast<ParkedThread*>(argument);
  restore_kernel_state(self.kernel);
  register_for_rseq();
  wait_for_release(self.releases_before_thaw);  // No thread may run until all copies of the thread ids are right.
  self.is_revived = true;
  setcontext(&self.context);
  std::abort();
}

// Returns 0 or an errno.
int create_kernel_thread(ParkedThread& thread) {
  // These are the flags that pthread_create() uses, except that revive() sets the exit word itself. CLONE_PARENT_SETTID
  // makes the kernel write the new thread's id into glibc's copy.
  constexpr int kFlags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SYSVSEM | CLONE_SIGHAND | CLONE_THREAD |
                         CLONE_SETTLS | CLONE_PARENT_SETTID;
  thread.releases_before_thaw = release_count;
  char* const stack_top = thread.revival_stack.data() + thread.revival_stack.size();
  const pid_t id = clone(revive, stack_top, kFlags, &thread, thread.cached_id, thread.thread_pointer);
  if (id < 0) return errno;
  if (thread.id_in_vm != nullptr) *thread.id_in_vm = id;
  return 0;
}

// Sends the park signal to each thread only once in each attempt to freeze. Real-time signals are queued, so a second
// one would be delivered later.
class Signaller {
 public:
  void signal_new_threads(int task_folder) {
    alignas(dirent64) std::array<char, 4096> entries{};
    lseek(task_folder, 0, SEEK_SET);
    for (ssize_t size = 0; (size = getdents64(task_folder, entries.data(), entries.size())) > 0;) {
      for (ssize_t at = 0; at < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
        at += entry->d_reclen;
        signal_once(parse_integer<pid_t>(static_cast<const char*>(entry->d_name)).value_or(0));
      }
    }
  }

 private:
  void signal_once(pid_t id) {
    const std::span<const pid_t> signalled(ids_.data(), count_);
    if (id == 0 || id == gettid() || count_ == ids_.size() || std::ranges::find(signalled, id) != signalled.end())
      return;
    if (tgkill(getpid(), id, park_signal()) == 0) ids_[count_++] = id;
  }

  std::array<pid_t, kMaxThreads> ids_{};
  size_t count_ = 0;
};

void pause_briefly() { usleep(200); }

// A thread that is starting or exiting has its signals blocked, and a thread that still runs may start another. So this
// scans the threads again and again, until all but the caller are parked. The link count of /proc/self/task is the
// number of threads plus 2. It is read after the number of parked threads, so that a thread that starts in between is
// not missed.
bool park_all(int task_folder, Clock::time_point deadline) {
  Signaller signaller;
  for (; Clock::now() < deadline; pause_briefly()) {
    signaller.signal_new_threads(task_folder);
    const auto parked = static_cast<nlink_t>(parked_count.load());
    struct stat folder {};
    if (fstat(task_folder, &folder) == 0 && folder.st_nlink - 2 == parked + 1) return true;
  }
  return false;
}

void unpark_all() {
  parked_threads = nullptr;
  wake_parked_threads();
  while (parked_count != 0) pause_briefly();
  pause_briefly();
}

ParkedThread* find_parked(pid_t id_in_template) {
  ParkedThread* thread = parked_threads;
  while (thread != nullptr && thread->id_in_template != id_in_template) thread = thread->next;
  return thread;
}

void put_first(pid_t id_in_template) {
  ParkedThread* const wanted = find_parked(id_in_template);
  ParkedThread* before = parked_threads;
  if (wanted == nullptr || wanted == before) return;
  while (before->next != wanted) before = before->next;
  before->next = wanted->next;
  wanted->next = parked_threads.exchange(wanted);
}

}  // namespace

void* ask_for_exit_word() noexcept {
  uint64_t address = 0;  // A 64-bit kernel writes a 64-bit pointer here, even for a 32-bit process.
  return prctl(PR_GET_TID_ADDRESS, &address) == 0 ? reinterpret_cast<void*>(static_cast<uintptr_t>(address)) : nullptr;
}

KernelThreadState save_kernel_state() noexcept {
  KernelThreadState state;
  syscall(SYS_get_robust_list, 0, &state.robust_list, &state.robust_list_size);
  prctl(PR_GET_NAME, state.name.data());
  state.exit_word = surveyed->exit_word_offset ? own_descriptor() + *surveyed->exit_word_offset : ask_for_exit_word();
  return state;
}

void continue_as_thread(const KernelThreadState& state) noexcept {
  *own_cached_id() = gettid();
  restore_kernel_state(state);
  register_for_rseq();
}

FreezeResult freeze_threads(const ProcessSurvey& survey, std::chrono::milliseconds timeout) noexcept {
  surveyed = &survey;
  is_freeze_cancelled = false;
  parked_threads = nullptr;
  struct sigaction action {};
  action.sa_sigaction = park;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigfillset(&action.sa_mask);
  sigaction(park_signal(), &action, &displaced_action);

  const UniqueFd task_folder(open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const Clock::time_point deadline = Clock::now() + timeout;
  for (;;) {
    if (!park_all(task_folder.get(), Clock::now() + timeout)) return FreezeResult::kThreadDidNotStop;
    const ProcessSurvey::DataSegment* segment =
        find_held_lock(survey.data_segments, [](pid_t owner) { return find_parked(owner) != nullptr; });
    if (segment == nullptr) break;
    if (Clock::now() > deadline) {
      return segment->belongs_to_loader ? FreezeResult::kLoaderLockHeld : FreezeResult::kOwnedMutexHeld;
    }
    unpark_all();
  }
  sigaction(park_signal(), &displaced_action, nullptr);
  put_first(survey.main_thread);
  return FreezeResult::kFrozen;
}

void cancel_freeze() noexcept {
  is_freeze_cancelled = true;
  unpark_all();
}

pid_t fork_frozen() noexcept {
  const KernelThreadState state = save_kernel_state();
  // On some architectures clone's fourth argument is the address for the child's id and its fifth is the TLS, and on
  // others it is the reverse. The kernel ignores the TLS without CLONE_SETTLS, so we pass the address as both.
  pid_t* const id = own_cached_id();
  const long pid = syscall(SYS_clone, CLONE_PARENT | CLONE_CHILD_SETTID | SIGCHLD, 0, 0, id, id);
  if (pid == 0) restore_kernel_state(state);
  return static_cast<pid_t>(pid);
}

void block_in_parked_threads(int signal) noexcept {
  for (ParkedThread* thread = parked_threads; thread != nullptr; thread = thread->next) {
    sigaddset(thread->signal_mask, signal);
  }
}

int revive_main_thread() noexcept {
  ParkedThread* const main = parked_threads;
  parked_threads = main->next;
  return create_kernel_thread(*main);
}

int revive_threads() noexcept {
  for (ParkedThread* thread = parked_threads.exchange(nullptr); thread != nullptr; thread = thread->next) {
    if (const int error = create_kernel_thread(*thread)) return error;
  }
  return 0;
}

void release_threads() noexcept { wake_parked_threads(); }

}  // namespace zygote
