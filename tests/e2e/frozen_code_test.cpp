// A stopped thread may hold any lock, so the code that runs between the freeze and the thaw may call nothing that takes
// one.

#include <set>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kLockFree =
    // System calls
    "_exit clone close dup2 dup3 execv execve fcntl64 fstat64 getdents64 getpid gettid ioctl kill lseek64 madvise "
    "mount open64 prctl "
    "pthread_sigmask "
    "recv recvmsg sched_setscheduler send sendmsg setpriority setsid sigaction socket syscall tgkill unlink unshare "
    "usleep waitpid "
    "_ZNSt6chrono3_V212steady_clock3nowEv "
    // Functions that touch only their arguments and their own thread, and data
    "__errno_location __libc_current_sigrtmin getcontext memcmp memcpy memmove memset pthread_self setcontext "
    "pthread_getspecific sigaddset sigfillset sigismember strlen __rseq_offset __rseq_size __stack_chk_guard "
    "_GLOBAL_OFFSET_TABLE_ "
    // The checked variants of some of these, which a build with _FORTIFY_SOURCE calls instead
    "__memcpy_chk __memmove_chk __memset_chk __open64_2 __recv_chk "
    // For when the process is lost anyway
    "abort __gxx_personality_v0 __stack_chk_fail";

std::set<std::string> symbols(const std::string& kind) {
  const std::string names =
      output_of({.argv = {"nm", kind, "--format=just-symbols", installed_file("runtime/fork/libzygote_frozen.a"),
                          installed_file("base/process/libzygote_plan.a")}});
  const std::vector<std::string> lines = split(trim(names), '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace

TEST_CASE("frozen code calls nothing that could take a lock") {
  std::set<std::string> called = symbols("--undefined-only");
  REQUIRE(called.contains("syscall"));
  for (const std::string& name : symbols("--defined-only")) called.erase(name);
  for (const std::string& name : split(kLockFree, ' ')) called.erase(name);
  // ARM has helpers for atomics and division.
  std::erase_if(called,
                [](std::string_view name) { return name.starts_with("__aarch64_") || name.starts_with("__aeabi_"); });
  CAPTURE(called);
  CHECK(called.empty());
}

}  // namespace zygote::testing
