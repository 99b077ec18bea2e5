#include "runtime/child/trial.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <future>
#include <optional>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/template/boot_messages.h"

namespace zygote {
namespace {

enum class Effect { kOpen, kMakeFolder, kChange, kConnect, kExecute };

constexpr int kNoArgument = -1;

// The numbers are the positions of the call's arguments. An open()'s flags follow its path.
struct GuardedCall {
  long number = 0;
  Effect effect = Effect::kChange;
  int folder = kNoArgument;
  int subject = kNoArgument;  // a path or an address
};

constexpr auto kGuardedCalls = std::to_array<GuardedCall>({
#ifdef SYS_open
    {SYS_open, Effect::kOpen, kNoArgument, 0},
    {SYS_mkdir, Effect::kMakeFolder, kNoArgument, 0},
    {SYS_creat, Effect::kChange, kNoArgument, 0},
    {SYS_unlink, Effect::kChange, kNoArgument, 0},
    {SYS_rmdir, Effect::kChange, kNoArgument, 0},
    {SYS_rename, Effect::kChange, kNoArgument, 0},
    {SYS_rename, Effect::kChange, kNoArgument, 1},
    {SYS_link, Effect::kChange, kNoArgument, 1},
    {SYS_symlink, Effect::kChange, kNoArgument, 1},
    {SYS_chmod, Effect::kChange, kNoArgument, 0},
    {SYS_chown, Effect::kChange, kNoArgument, 0},
    {SYS_lchown, Effect::kChange, kNoArgument, 0},
    {SYS_utimes, Effect::kChange, kNoArgument, 0},
#endif
    {SYS_openat, Effect::kOpen, 0, 1},
    {SYS_mkdirat, Effect::kMakeFolder, 0, 1},
    {SYS_mknodat, Effect::kChange, 0, 1},
    {SYS_unlinkat, Effect::kChange, 0, 1},
    {SYS_renameat, Effect::kChange, 0, 1},
    {SYS_renameat, Effect::kChange, 2, 3},
    {SYS_renameat2, Effect::kChange, 0, 1},
    {SYS_renameat2, Effect::kChange, 2, 3},
    {SYS_linkat, Effect::kChange, 2, 3},
    {SYS_symlinkat, Effect::kChange, 1, 2},
    {SYS_fchmod, Effect::kChange, 0},
    {SYS_fchmodat, Effect::kChange, 0, 1},
    {SYS_fchown, Effect::kChange, 0},
    {SYS_fchownat, Effect::kChange, 0, 1},
    {SYS_fsetxattr, Effect::kChange, 0},
    {SYS_fremovexattr, Effect::kChange, 0},
    {SYS_utimensat, Effect::kChange, 0, 1},
    {SYS_truncate, Effect::kChange, kNoArgument, 0},
    {SYS_connect, Effect::kConnect, kNoArgument, 1},
    {SYS_sendto, Effect::kConnect, kNoArgument, 4},
    {SYS_execve, Effect::kExecute},
    {SYS_execveat, Effect::kExecute},
});

// One call that the kernel holds up until we answer. Its pointers lead into our own memory.
class Attempt {
 public:
  Attempt(const GuardedCall& call, const seccomp_data& data) : call_(call), data_(data) {}

  // Returns what the call would do, if that is not allowed.
  [[nodiscard]] std::optional<std::string> side_effect(const std::string& scratch_folder) const {
    if (call_.effect == Effect::kExecute) return "start a subprocess";
    if (call_.effect == Effect::kConnect) return is_connection() ? std::optional("make a connection") : std::nullopt;
    if (call_.effect == Effect::kOpen && (argument(call_.subject + 1) & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0)
      return std::nullopt;
    std::error_code ignored;
    const std::filesystem::path given = path();
    if (is_harmless_device(given.native())) return std::nullopt;
    if (call_.effect == Effect::kMakeFolder && std::filesystem::exists(given, ignored)) return std::nullopt;
    const std::string real = std::filesystem::weakly_canonical(given, ignored);
    if (real.starts_with(scratch_folder + '/')) return std::nullopt;
    return concat("change ", printable(real));
  }

 private:
  [[nodiscard]] uintptr_t argument(int position) const {
    return static_cast<uintptr_t>(std::span(data_.args)[static_cast<size_t>(position)]);
  }

  static bool is_harmless_device(std::string_view path) {
    constexpr auto kPatterns = std::to_array<std::string_view>(
        {"/dev/null", "/dev/random", "/dev/stderr", "/dev/stdout", "/dev/tty", "/dev/urandom", "/dev/zero"});
    return std::ranges::count(kPatterns, path) > 0;
  }

  [[nodiscard]] std::filesystem::path path() const {
    const int folder = call_.folder != kNoArgument ? static_cast<int>(argument(call_.folder)) : AT_FDCWD;
    const std::filesystem::path start = folder == AT_FDCWD ? "/proc/self/cwd" : concat("/proc/self/fd/", folder);
    const auto* const name =
        call_.subject != kNoArgument ? reinterpret_cast<const char*>(argument(call_.subject)) : nullptr;
    return name != nullptr ? start / name : start;
  }

  // The C library asks the kernel for the machine's addresses, and local services for accounts.
  [[nodiscard]] bool is_connection() const {
    const auto* const address = reinterpret_cast<const sockaddr_un*>(argument(call_.subject));
    if (address == nullptr || address->sun_family == AF_NETLINK || address->sun_family == AF_UNSPEC) return false;
    if (address->sun_family != AF_UNIX) return true;
    constexpr auto kNameServices =
        std::to_array<std::string_view>({"/run/systemd/userdb/", "/var/lib/sss/", "/var/run/nscd/"});
    const std::string_view name = &address->sun_path[0];
    return std::ranges::none_of(kNameServices, [name](std::string_view folder) { return name.starts_with(folder); });
  }

  const GuardedCall& call_;
  const seccomp_data& data_;
};

[[noreturn]] void end_trial(const std::string& scratch_folder, const std::string& verdict, pid_t caller) {
  replace_file(concat(scratch_folder, '/', kTrialVerdictFile), verdict);
  kill(caller, SIGKILL);  // It may be a new process that was about to execute a program.
  _exit(1);
}

void supervise(std::future<UniqueFd> coming_listener, const std::string& scratch_folder) {
  const UniqueFd listener = coming_listener.get();
  while (listener) {
    seccomp_notif request{};
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) < 0) continue;  // A signal has come in between.
    const auto caller = static_cast<pid_t>(request.pid);
    if (tgkill(getpid(), caller, 0) < 0) end_trial(scratch_folder, "tried to start a subprocess", caller);
    // A static Scanner would keep the end of the warm-up's empty input.
    if (request.data.nr == SYS_read) end_trial(scratch_folder, "tried to read standard input", caller);
    for (const GuardedCall& call : kGuardedCalls) {
      if (call.number != request.data.nr) continue;
      if (const auto effect = Attempt(call, request.data).side_effect(scratch_folder)) {
        end_trial(scratch_folder, "tried to " + *effect, caller);
      }
    }
    seccomp_notif_resp answer{.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer) < 0 && errno == EINVAL) {
      end_trial(scratch_folder, "cannot be tried on a kernel before Linux 5.5", caller);
    }
  }
}

// Returns the descriptor on which the kernel reports the guarded calls.
UniqueFd install_filter() {
  std::vector<sock_filter> code{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const GuardedCall& call : kGuardedCalls) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(call.number), 0, 1));
    code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
  }
  code.insert(code.end(),
              {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_read, 0, 3),
               BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
               BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, STDIN_FILENO, 0, 1),
               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
  const sock_fprog program{.len = static_cast<unsigned short>(code.size()), .filter = code.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return UniqueFd(
      static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program)));
}

}  // namespace

// A filter holds for the threads that start afterwards, so the supervisor starts first.
void begin_trial(const std::string& scratch_folder) {
  std::promise<UniqueFd> promise;
  std::thread(supervise, promise.get_future(), std::filesystem::canonical(scratch_folder).native()).detach();
  UniqueFd listener = install_filter();
  const int error = listener ? 0 : errno;
  promise.set_value(std::move(listener));
  if (error != 0) throw SystemError("cannot confine the warm-up's trial", error);
}

}  // namespace zygote
