#include "init/system/app_handle.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"

namespace zygote::init {
namespace {

void pass_credentials(int socket, int on) {
  check(::setsockopt(socket, SOL_SOCKET, SO_PASSCRED, &on, sizeof on), "cannot identify the zygote");
}

}  // namespace

UniqueFd open_pidfd(pid_t pid) { return UniqueFd(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))); }

bool AppHandle::is_supported() {
  return link_target(AT_FDCWD, "/proc/self") == concat(::getpid()) && open_pidfd(::getpid());
}

// SO_PEERCRED would name init, which made the zygote's socket.
void AppHandle::ask_for_sender(int socket) { pass_credentials(socket, 1); }

pid_t AppHandle::await_sender(int socket) {
  char byte = 0;
  iovec data{.iov_base = &byte, .iov_len = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> extra{};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = extra.data(), .msg_controllen = extra.size()};
  const ssize_t size = TEMP_FAILURE_RETRY(::recvmsg(socket, &message, MSG_PEEK));
  pass_credentials(socket, 0);
  const cmsghdr* part = CMSG_FIRSTHDR(&message);
  if (size <= 0 || part == nullptr || part->cmsg_type != SCM_CREDENTIALS) return 0;
  ucred sender{};
  std::memcpy(&sender, CMSG_DATA(part), sizeof sender);
  return sender.pid;
}

std::optional<AppHandle> AppHandle::open(pid_t app, pid_t zygote, bool is_zygote_trusted) {
  UniqueFd pidfd = open_pidfd(app);
  if (!pidfd || zygote == 0 || !is_supported()) return std::nullopt;
  const std::optional<ProcessStat> stat = ProcessStat::read(concat("/proc/", app));
  if (!stat) return std::nullopt;
  const auto parent = static_cast<pid_t>((*stat)[ProcessStat::Field::kParent]);
  const bool is_adopted = is_zygote_trusted && parent == ::getppid() && has_process_ended(zygote);
  if (parent != zygote && !is_adopted) return std::nullopt;
  return AppHandle(app, std::move(pidfd));
}

// The app leads its process group, and the kernel does not reuse the group's id while the app lives.
void AppHandle::signal(int number) const {
  pollfd ended{.fd = get(), .events = POLLIN};
  if (::poll(&ended, 1, 0) == 0) ::kill(-pid_, number);
}

}  // namespace zygote::init
