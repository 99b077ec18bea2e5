#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

struct OpenDescriptor {
  int fd = -1;
  mode_t mode = 0;
  int status_flags = 0;
  std::string target;
};

// Returns all of the process's descriptors except standard input, output and error.
std::vector<OpenDescriptor> open_descriptors();

// Java's NIO creates a socket pair, closes one end, and keeps the other to dup2() over any socket that it is closing.
// Such a socket can carry no data.
bool is_dead_socket(int fd);
bool is_stateless_device(std::string_view path);

// What a process has, besides descriptors, that neither a fork nor an image would have its own copy of.
struct UncopiedState {
  std::vector<std::string> shared_mappings;     // printable names of those that are writable
  std::vector<std::string> dont_fork_mappings;  // likewise of those with MADV_DONTFORK, which an image does copy
  bool has_shadow_stacks = false;
  bool has_posix_timer = false;
};

// `process` is a folder in /proc.
UncopiedState find_uncopied_state(std::string_view process);

// Throws Error if the process has a kernel object that its children would share with each other, such as a socket, or
// would lose, such as a timer. The message says what to do about it. `own_descriptors` are not checked, because the
// caller deals with them.
void audit_process(std::span<const int> own_descriptors);

}  // namespace zygote
