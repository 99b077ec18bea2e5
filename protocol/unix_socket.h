#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <string>
#include <utility>

#include "protocol/unique_fd.h"

namespace zygote {

// Throws Error if the path is empty or too long for a socket.
sockaddr_un unix_address(const std::string& path);

// A blocking stream socket, or an empty one with errno set.
UniqueFd try_connect_unix(const std::string& path);

std::pair<UniqueFd, UniqueFd> unix_socket_pair();
ucred peer_credentials(int socket);

}  // namespace zygote
