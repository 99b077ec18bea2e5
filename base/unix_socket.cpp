#include "base/unix_socket.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {

sockaddr_un unix_address(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty()) throw Error("the socket's path is empty");
  if (path.size() >= sizeof address.sun_path) {
    throw Error(concat("the socket's path is longer than ", sizeof address.sun_path - 1, " bytes: ", path));
  }
  path.copy(address.sun_path, path.size());
  return address;
}

// An abstract name starts with a NUL and has no terminator. The kernel takes its length from the address's size, so
// that size must be exact.
SocketName::SocketName(const std::string& name) : address(unix_address(name)) {
  if (!name.starts_with('@')) return;
  address.sun_path[0] = '\0';
  size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
}

UniqueFd try_connect_unix(const std::string& path) {
  const sockaddr_un address = unix_address(path);
  UniqueFd socket(check(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot create a socket"));
  if (TEMP_FAILURE_RETRY(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address)) < 0) {
    const int reason = errno;
    socket.reset();
    errno = reason;
  }
  return socket;
}

UniqueFd bind_unix(const std::string& path, int type, mode_t mode) {
  const sockaddr_un address = unix_address(path);
  UniqueFd socket(check(::socket(AF_UNIX, type | SOCK_CLOEXEC, 0), "cannot create a socket"));
  const ScopedUmask only_mode(~mode & ACCESSPERMS);
  check(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
        concat("cannot bind ", path));
  return socket;
}

UniqueFd listen_on_abstract_name(const std::string& name, int flags) {
  const SocketName address(name);
  UniqueFd socket(check(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0), "cannot create a socket"));
  check(::bind(socket.get(), address.get(), address.size), concat("cannot listen on ", name));
  check(::listen(socket.get(), SOMAXCONN), concat("cannot listen on ", name));
  return socket;
}

std::pair<UniqueFd, UniqueFd> unix_socket_pair() {
  std::array<int, 2> ends{};
  check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot create a socket pair");
  return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

ucred peer_credentials(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  check(::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size), "cannot identify the peer");
  return peer;
}

std::vector<uint32_t> peer_groups(int socket) {
  std::vector<uint32_t> groups(32);
  auto size = static_cast<socklen_t>(groups.size() * sizeof(gid_t));
  while (::getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, groups.data(), &size) < 0) {
    if (errno != ERANGE) throw_errno("cannot read the peer's groups");
    groups.resize(size / sizeof(gid_t));
  }
  groups.resize(size / sizeof(gid_t));
  std::ranges::sort(groups);
  return groups;
}

bool has_hung_up(int socket) {
  pollfd state{.fd = socket, .events = POLLRDHUP};
  return TEMP_FAILURE_RETRY(::poll(&state, 1, 0)) == 1 && (state.revents & POLLRDHUP) != 0;
}

}  // namespace zygote
