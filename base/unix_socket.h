#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/unique_fd.h"

namespace zygote {

// Throws Error if the path is empty or too long for a socket.
sockaddr_un unix_address(const std::string& path);

// The address of a socket that is either a path or, if the name starts with @, in Linux's abstract namespace.
struct SocketName {
  explicit SocketName(const std::string& name);
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

  sockaddr_un address;
  socklen_t size = sizeof address;
};

// Returns a blocking stream socket. If the connection fails, the result is empty and errno is set.
UniqueFd try_connect_unix(const std::string& path);

// Creates the socket's file with exactly this mode, whatever the umask is. `type` is SOCK_STREAM or the like.
UniqueFd bind_unix(const std::string& path, int type, mode_t mode);

// Returns a listening stream socket for a name that starts with @. `flags` may be SOCK_NONBLOCK.
UniqueFd listen_on_abstract_name(const std::string& name, int flags = 0);

std::pair<UniqueFd, UniqueFd> unix_socket_pair();
ucred peer_credentials(int socket);
// Returns the peer's supplementary groups, sorted.
std::vector<uint32_t> peer_groups(int socket);

// Whether the other end has been closed.
bool has_hung_up(int socket);

}  // namespace zygote
