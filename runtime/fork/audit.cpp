#include "runtime/fork/audit.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/process/memory_map.h"
#include "base/text.h"
#include "base/unix_socket.h"

namespace zygote {
namespace {

constexpr std::string_view kLeaveItToMain =
    "; leave the code that does this out of the preload list and the warm-up, so that each child does it for itself";

void audit_descriptor(const OpenDescriptor& descriptor) {
  std::string what = printable(descriptor.target);
  if (S_ISREG(descriptor.mode) || S_ISDIR(descriptor.mode)) {
    const bool is_writable = (descriptor.status_flags & O_ACCMODE) != O_RDONLY;
    if (!is_writable && !descriptor.target.starts_with(concat("/proc/", getpid(), '/'))) return;
    if (is_writable) what += ", open for writing";
  } else if (is_stateless_device(descriptor.target) || (S_ISSOCK(descriptor.mode) && is_dead_socket(descriptor.fd))) {
    return;
  } else if (descriptor.target == "anon_inode:[eventpoll]") {
    what = "an epoll set (a Selector, or a virtual thread's socket I/O)";
  }
  throw Error(concat("children would share ", what, kLeaveItToMain));
}

void audit_mappings(const UncopiedState& state) {
  if (!state.shared_mappings.empty()) {
    const std::string& name = state.shared_mappings.front();
    const bool is_heap = name.find("java_heap") != std::string::npos;
    throw Error(concat("children would share a writable mapping of ", name,
                       is_heap ? "; use Serial, Parallel or G1 rather than ZGC" : kLeaveItToMain));
  }
  if (!state.dont_fork_mappings.empty()) {
    throw Error(
        concat("children would lose a MADV_DONTFORK mapping of ", state.dont_fork_mappings.front(), kLeaveItToMain));
  }
  if (state.has_shadow_stacks) {
    throw Error("threads with shadow stacks cannot be revived; turn them off in GLIBC_TUNABLES");
  }
}

}  // namespace

bool is_dead_socket(int fd) {
  sockaddr_un peer{};
  socklen_t size = sizeof peer;
  return getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &size) == 0 && size == sizeof peer.sun_family &&
         has_hung_up(fd);
}

bool is_stateless_device(std::string_view path) {
  return path == "/dev/null" || path == "/dev/zero" || path == "/dev/random" || path == "/dev/urandom";
}

std::vector<OpenDescriptor> open_descriptors() {
  std::vector<OpenDescriptor> descriptors;
  for (const int fd : numbered_entries("/proc/self/fd")) {
    struct stat status {};
    // fstat() fails for the descriptor that was used to list the folder, which is closed by now.
    if (fd <= STDERR_FILENO || fstat(fd, &status) < 0) continue;
    descriptors.push_back(
        {fd, status.st_mode, fcntl(fd, F_GETFL), link_target(AT_FDCWD, concat("/proc/self/fd/", fd).c_str())});
  }
  return descriptors;
}

UncopiedState find_uncopied_state(std::string_view process) {
  UncopiedState state{.has_posix_timer = !try_read_file(concat(process, "/timers")).value_or("").empty()};
  for (const MemoryRegion& region : parse_memory_map(read_file(concat(process, "/smaps")))) {
    const std::string name = region.name.empty() ? "anonymous memory" : printable(region.name);
    if (region.has_flag("sh") && region.has_flag("wr")) state.shared_mappings.push_back(name);
    if (region.has_flag("dc")) state.dont_fork_mappings.push_back(name);
    if (region.has_flag("ss")) state.has_shadow_stacks = true;
  }
  return state;
}

void audit_process(std::span<const int> own_descriptors) {
  const UncopiedState state = find_uncopied_state("/proc/self");
  audit_mappings(state);
  for (const OpenDescriptor& descriptor : open_descriptors()) {
    if (std::ranges::find(own_descriptors, descriptor.fd) == own_descriptors.end()) audit_descriptor(descriptor);
  }
  if (state.has_posix_timer) throw Error(concat("children would lose a POSIX timer", kLeaveItToMain));
}

}  // namespace zygote
