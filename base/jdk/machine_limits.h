#pragma once

// These functions read limits that can change while a process stays in the same cgroup. `root` is put before each path
// in /proc and /sys.

#include <cstdint>
#include <optional>
#include <string>

namespace zygote {

// Describes the values from which HotSpot chooses its heap size, collector and thread counts when it boots. They are
// the machine's memory, the processors that this process may use, and the memory and CPU limits of its cgroup and that
// cgroup's ancestors. The text is meant to be compared with another result of this function.
std::string machine_limits(const std::string& root = "");

// Returns the lowest limit on threads among this process's cgroup and its ancestors, or nothing if none has a limit.
std::optional<uint64_t> cgroup_task_limit(const std::string& root = "");

// Returns the lower of that limit and RLIMIT_NPROC.
uint64_t limit_on_threads();

}  // namespace zygote
