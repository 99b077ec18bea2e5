#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What an image knows about each descriptor that the loader must make anew. A template has only files and DeadSockets.
// A checkpoint can have all kinds.

namespace zygote {

// A file, folder or device that is open for reading, or a log that is open for appending.
struct SavedFile {
  std::string path;
  int64_t offset = 0;
  uint32_t mode = 0;  // for a log that no longer exists
};

// A socket whose other end is closed. NIO keeps one.
struct DeadSocket {};

struct SocketOption {
  int32_t level = 0;
  int32_t name = 0;
  std::string value;
};

// A socket that has no connection.
struct SavedSocket {
  int32_t family = 0;
  int32_t type = 0;
  int32_t protocol = 0;
  std::vector<SocketOption> options;  // those that differ from a new socket's
  std::string address;                // a sockaddr, or empty if the socket is not bound
  uint32_t mode = 0;                  // of a Unix socket's file
  uint32_t group = 0;
  std::optional<int32_t> backlog;  // set if the socket listens
};

struct EpollEntry {
  int32_t descriptor = 0;
  uint32_t events = 0;
  uint64_t data = 0;
};

struct SavedEpoll {
  std::vector<EpollEntry> entries;
};

struct SavedEventfd {
  uint64_t count = 0;
  bool is_semaphore = false;
};

struct SavedTimerfd {
  int32_t clock = 0;
  int64_t remaining_ns = 0;  // zero if the timer is not armed
  int64_t interval_ns = 0;
};

// One end of an empty pipe. The process has the other end too.
struct SavedPipeEnd {
  int32_t other_end = 0;
};

// Another number for a standard stream or for an earlier descriptor.
struct SavedDuplicate {
  int32_t original = 0;
};

using SavedObject = std::variant<SavedFile, DeadSocket, SavedSocket, SavedEpoll, SavedEventfd, SavedTimerfd,
                                 SavedPipeEnd, SavedDuplicate>;

struct ImageDescriptor {
  int32_t number = 0;
  int32_t flags = 0;  // as open() takes them
  SavedObject object;
};

}  // namespace zygote
