#pragma once

// zygote.os.Log sends a daemon one datagram for each line. It holds a syslog priority as one digit, and then the text.

#include <sys/types.h>

#include <cstddef>
#include <string>

namespace zygote::log_wire {

inline constexpr const char* kSocketVariable = "ZYGOTE_LOG_SOCKET";

// Returns the path of the daemon's log socket, which a child sets when it gets its request. The path is not passed in a
// variable, because an app's environment must be exactly its caller's.
inline std::string& socket_of_daemon() {
  static auto& path = *new std::string;  // never destroyed, so that it stays valid during exit()
  return path;
}

// An app of a request with `outlives_daemon` sets this to its daemon's pid. The next daemon has the same socket, but
// would take the app for a stranger and drop its lines.
inline pid_t pid_of_daemon = 0;

inline constexpr size_t kMaxTagBytes = 64;
inline constexpr size_t kMaxMessageBytes = size_t{16} << 10;
inline constexpr size_t kMaxDatagramBytes = kMaxTagBytes + kMaxMessageBytes + 3;

}  // namespace zygote::log_wire
