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

void audit_mappings() {
  for (const MemoryRegion& region : parse_memory_map(read_file("/proc/self/smaps"))) {
    const std::string name = region.name.empty() ? "anonymous memory" : printable(region.name);
    if (region.has_flag("sh") && region.has_flag("wr")) {
      const bool is_heap = region.name.find("java_heap") != std::string::npos;
      throw Error(concat("children would share a writable mapping of ", name,
                         is_heap ? "; use Serial, Parallel or G1 rather than ZGC" : kLeaveItToMain));
    }
    if (region.has_flag("dc"))
      throw Error(concat("children would lose a MADV_DONTFORK mapping of ", name, kLeaveItToMain));
    if (region.has_flag("ss"))
      throw Error("threads with shadow stacks cannot be revived; turn them off in GLIBC_TUNABLES");
  }
}

void audit_kernel_state() {
  if (!try_read_file("/proc/self/timers").value_or("").empty()) {
    throw Error(concat("children would lose a POSIX timer", kLeaveItToMain));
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

void audit_process(std::span<const int> own_descriptors) {
  audit_mappings();
  for (const OpenDescriptor& descriptor : open_descriptors()) {
    if (std::ranges::find(own_descriptors, descriptor.fd) == own_descriptors.end()) audit_descriptor(descriptor);
  }
  audit_kernel_state();
}

}  // namespace zygote
