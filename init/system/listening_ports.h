#pragma once

#include <sys/types.h>

#include <cstdint>

namespace zygote::init {

// Returns whether a process in the session of `leader` listens on the TCP port. This reads /proc and makes no
// connection, which the service would notice and which would be in the way of a checkpoint. If init may not see which
// sockets those processes hold, any listener in their network namespace counts.
bool session_listens_on(pid_t leader, uint16_t port);

}  // namespace zygote::init
