#include "cli/zjava/headroom.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "base/files.h"
#include "base/jdk/machine_limits.h"
#include "base/text.h"

namespace zygote {
namespace {

// A template has all the threads of a VM, which is about 20 on a small machine. A warm-up's check needs four times
// that.
constexpr uint64_t kFewestThreadsForBuilder = 256;

rlim_t soft_limit(__rlimit_resource_t resource) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

}  // namespace

void check_room_for_image() {
  // These two limits count memory that is mapped, whether it is used or not, and an app starts with all of its
  // template's mappings.
  if (soft_limit(RLIMIT_AS) != RLIM_INFINITY || soft_limit(RLIMIT_DATA) != RLIM_INFINITY) {
    throw Error("the address space or data size is limited, and an image would have less of it left than java has");
  }
}

void check_room_for_builder() {
  const uint64_t threads = limit_on_threads();
  if (threads < kFewestThreadsForBuilder) {
    throw Error(concat("a limit of ", threads, " processes and threads leaves too few to build an image"));
  }
}

bool adopts_orphans() {
  int is_subreaper = 0;
  ::prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
  return ::getpid() == 1 || is_subreaper != 0;
}

// The machine's init reaps orphans, but a container's first process often does not. A seccomp filter that was written
// for java may kill a process for the system calls that the helper needs.
bool may_leave_orphan() {
  constexpr std::string_view kNamespaceOfMachine = "pid:[4026531836]";
  return link_target(AT_FDCWD, "/proc/self/ns/pid") == kNamespaceOfMachine && ::prctl(PR_GET_SECCOMP) == 0;
}

}  // namespace zygote
