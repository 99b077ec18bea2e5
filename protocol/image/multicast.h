#pragma once

#include <vector>

#include "protocol/image/saved_descriptor.h"

namespace zygote {

// Returns the options that make a socket join the multicast groups that this one has joined. Throws Error if it has
// chosen among a group's senders.
std::vector<SocketOption> multicast_memberships(int socket);

}  // namespace zygote
