#include "base/process/seccomp.h"

#include <sched.h>
#include <seccomp.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

// These lists cover every architecture, and libseccomp skips a call that the current one lacks. clone3 is left out
// because it takes its flags in memory, where a filter cannot see them.
constexpr std::string_view kComputeCalls =
    // Memory
    "brk cacheflush get_mempolicy madvise mbind membarrier memfd_create mincore mlock mlock2 mmap mmap2 mprotect "
    "mremap msync munlock munmap "
    // Threads and scheduling
    "arch_prctl exit exit_group futex futex_time64 get_robust_list getcpu getpriority ioprio_get prctl rseq "
    "sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getattr sched_getparam sched_getscheduler "
    "sched_yield set_robust_list set_thread_area set_tid_address set_tls setpriority "
    // Identity and accounting
    "capget getegid getegid32 geteuid geteuid32 getgid getgid32 getgroups getgroups32 getpgid getpgrp getpid getppid "
    "getrandom getresgid getresgid32 getresuid getresuid32 getrlimit getrusage getsid gettid getuid getuid32 "
    "prlimit64 setpgid setrlimit setsid sysinfo times ugetrlimit umask uname "
    // Signals
    "kill pause restart_syscall rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait "
    "rt_sigtimedwait_time64 sigaction sigaltstack signalfd signalfd4 sigprocmask sigreturn tgkill tkill "
    // Time
    "alarm clock_getres clock_getres_time64 clock_gettime clock_gettime64 clock_nanosleep clock_nanosleep_time64 "
    "getitimer gettimeofday nanosleep setitimer time timer_create timer_delete timer_gettime timer_gettime64 "
    "timer_settime timer_settime64 timerfd_create timerfd_gettime timerfd_gettime64 timerfd_settime timerfd_settime64 "
    // Descriptors
    "_llseek _newselect close close_range copy_file_range dup dup2 dup3 epoll_create epoll_create1 epoll_ctl "
    "epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2 fcntl fcntl64 ioctl lseek pipe pipe2 poll ppoll "
    "ppoll_time64 pread64 preadv preadv2 pselect6 pselect6_time64 pwrite64 pwritev pwritev2 read readv select "
    "sendfile sendfile64 splice write writev "
    // Sockets that the app was given, and the pair that NIO makes for itself
    "getpeername getsockname getsockopt recv recvfrom recvmsg send sendmsg sendto setsockopt shutdown socketpair "
    // Files
    "access arm_fadvise64_64 chdir chmod chown chown32 creat faccessat faccessat2 fadvise64 fadvise64_64 fallocate "
    "fchdir fchmod fchmodat fchown fchown32 fchownat fdatasync fgetxattr flistxattr flock fremovexattr fsetxattr "
    "fstat fstat64 fstatat64 fstatfs fstatfs64 fsync ftruncate ftruncate64 futimesat getcwd getdents getdents64 "
    "getxattr inotify_add_watch inotify_init inotify_init1 inotify_rm_watch lchown lchown32 lgetxattr link linkat "
    "listxattr llistxattr lstat lstat64 mkdir mkdirat newfstatat open openat readlink readlinkat removexattr rename "
    "renameat renameat2 rmdir setxattr stat stat64 statfs statfs64 statx symlink symlinkat truncate truncate64 unlink "
    "unlinkat utime utimensat utimensat_time64 utimes";

constexpr std::string_view kProcessAndSocketCalls =
    "accept accept4 bind connect execve execveat fork listen mknod mknodat pidfd_open pidfd_send_signal recvmmsg "
    "sendmmsg setgid setgid32 setresgid setresgid32 setresuid setresuid32 setuid setuid32 socket vfork wait4 waitid "
    "waitpid";

constexpr scmp_datum_t kNamespaceFlags =
    CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWUSER | CLONE_NEWUTS;

// A 64-bit kernel also runs 32-bit programs, whose system calls have other numbers. A filter kills such a program
// unless the filter includes its ABI.
#if defined(__x86_64__)
constexpr uint32_t kCompatAbi = SCMP_ARCH_X86;
#elif defined(__aarch64__)
constexpr uint32_t kCompatAbi = SCMP_ARCH_ARM;
#else
constexpr uint32_t kCompatAbi = SCMP_ARCH_NATIVE;
#endif

// A 32-bit program can often do the work of one system call through a call with another name. Each word here is a call
// followed by those other names, joined by '='. Names that only add a suffix, such as "64", are not listed.
constexpr std::string_view kCompatAliases =
    "clone=fork=vfork dup3=dup2 epoll_create1=epoll_create epoll_pwait=epoll_wait eventfd2=eventfd faccessat=access "
    "fadvise64=fadvise64_64=arm_fadvise64_64 fchmodat=chmod fchownat=chown=chown32=lchown=lchown32 fstat=oldfstat "
    "getdents=readdir getdents64=getdents getrlimit=ugetrlimit inotify_init1=inotify_init linkat=link lseek=_llseek "
    "lstat=oldlstat mkdirat=mkdir mknodat=mknod mmap=mmap2 msgctl=ipc msgget=ipc msgrcv=ipc msgsnd=ipc "
    "newfstatat=fstatat64=stat=stat64=lstat=lstat64 openat=open=creat pipe2=pipe ppoll=poll pselect6=_newselect "
    "readlinkat=readlink recvfrom=recv renameat=rename rt_sigaction=sigaction=signal rt_sigpending=sigpending "
    "rt_sigprocmask=sigprocmask=sgetmask=ssetmask rt_sigreturn=sigreturn rt_sigsuspend=sigsuspend select=_newselect "
    "semctl=ipc semget=ipc semop=ipc semtimedop=ipc sendto=send setpriority=nice settimeofday=stime shmat=ipc "
    "shmctl=ipc shmdt=ipc shmget=ipc signalfd4=signalfd stat=oldstat symlinkat=symlink "
    "sync_file_range=arm_sync_file_range umount2=umount uname=olduname=oldolduname unlinkat=unlink=rmdir "
    "utimensat=utimes=futimesat wait4=waitpid";

// libseccomp returns a negated errno value.
void check_seccomp(int result) {
  if (result < 0) throw SystemError("cannot compile the seccomp profile", -result);
}

int call_number(const std::string& name) { return ::seccomp_syscall_resolve_name(name.c_str()); }

std::set<int> listed_calls(const std::vector<std::string>& names) {
  std::set<int> numbers;
  for (const std::string& name : names) {
    if (call_number(name) == __NR_SCMP_ERROR) throw Error(concat("no system call is named \"", printable(name), '"'));
    numbers.insert(call_number(name));
  }
  return numbers;
}

void deny_call(scmp_filter_ctx filter, int call) {
  check_seccomp(::seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), call, 0, nullptr));
}

std::set<int> base_calls(const std::string& base) {
  if (base != "jvm" && base != "compute") throw Error(concat('"', printable(base), "\" is not jvm, compute or all"));
  std::set<int> numbers;
  const std::string names = base == "jvm" ? concat(kComputeCalls, ' ', kProcessAndSocketCalls) : concat(kComputeCalls);
  for (const std::string& name : split(names, ' ')) numbers.insert(call_number(name));
  numbers.erase(__NR_SCMP_ERROR);  // drops the calls that are too new for this libseccomp to know
  return numbers;
}

// Lets 32-bit programs run, but does not let them get round a denied call by using its 32-bit equivalent. libseccomp
// itself applies each rule to the 32-bit call of the same name and to socketcall(), so only the other names are denied
// here.
void admit_compat_abi(scmp_filter_ctx filter, const std::vector<std::string>& denied) {
  if (kCompatAbi == SCMP_ARCH_NATIVE) return;
  check_seccomp(::seccomp_arch_add(filter, kCompatAbi));
  std::set<int> twins;
  for (const std::string& name : denied) {
    for (const char* suffix : {"32", "64", "_time64"}) twins.insert(call_number(name + suffix));
    for (const std::string& word : split(kCompatAliases, ' ')) {
      if (!word.starts_with(name + '=')) continue;
      for (const std::string& twin : split(word, '=')) twins.insert(call_number(twin));
    }
  }
  for (const int twin : twins) {
    // libseccomp has a negative number for a call that only other ABIs have.
    if (twin < __NR_SCMP_ERROR) deny_call(filter, twin);
  }
}

void allow_calls(scmp_filter_ctx filter, const SeccompFilter& profile, const std::set<int>& denied) {
  std::set<int> allowed = base_calls(profile.base);
  allowed.merge(listed_calls(profile.allow));
  if (profile.allows_templates) allowed.insert(call_number("seccomp"));
  for (const int call : allowed) {
    if (!denied.contains(call)) check_seccomp(::seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, 0, nullptr));
  }
  const int clone = call_number("clone");
  if (allowed.contains(clone) || denied.contains(clone)) return;
  // CLONE_PARENT would make the new process a child of the daemon, outside the app's tree.
  const scmp_datum_t required = profile.base == "compute" ? CLONE_THREAD : 0;
  const scmp_datum_t forbidden = kNamespaceFlags | (profile.allows_templates ? 0 : CLONE_PARENT);
  const scmp_arg_cmp flags{0, SCMP_CMP_MASKED_EQ, forbidden | required, required};
  check_seccomp(::seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, clone, 1, &flags));
}

SeccompProgram export_program(scmp_filter_ctx filter) {
  const UniqueFd file = memory_file("seccomp");
  check_seccomp(::seccomp_export_bpf(filter, file.get()));
  const std::string bytes = read_from_start(file.get());
  SeccompProgram program(bytes.size() / sizeof(uint64_t));
  std::memcpy(program.data(), bytes.data(), program.size() * sizeof(uint64_t));
  return program;
}

}  // namespace

SeccompProgram compile_seccomp(const SeccompFilter& profile) {
  const bool allows_all = profile.base == "all";
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(
      ::seccomp_init(allows_all ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(ENOSYS)), ::seccomp_release);
  if (!filter) check_seccomp(-ENOMEM);
  const std::set<int> denied = listed_calls(profile.deny);
  if (allows_all) admit_compat_abi(filter.get(), profile.deny);
  for (const int call : denied) deny_call(filter.get(), call);
  if (!allows_all) allow_calls(filter.get(), profile, denied);
  return export_program(filter.get());
}

}  // namespace zygote
