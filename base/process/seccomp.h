#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace zygote {

// A list of the system calls that an app may make. The calls in `deny` fail with EPERM. Any other call that is not
// allowed fails with ENOSYS, which makes libraries fall back to an older call.
struct SeccompFilter {
  // The set of calls to start from:
  // - "jvm" allows what a JVM and ordinary commands need, but nothing that administers the machine or traces a process.
  // - "compute" is the same, but allows no new processes, programs or sockets.
  // - "all" allows every call. It also lets 32-bit subprocesses run, which the other two kill.
  std::string base = "jvm";
  std::vector<std::string> allow;
  std::vector<std::string> deny;
  // A template forks with CLONE_PARENT, and the trial of a warm-up adds a filter of its own.
  bool allows_templates = false;
  auto operator<=>(const SeccompFilter&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it
};

using SeccompProgram = std::vector<uint64_t>;

// Throws Error for an unknown base or system call.
SeccompProgram compile_seccomp(const SeccompFilter& profile);

}  // namespace zygote
