#pragma once

// What /proc tells about other processes.

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace zygote::testing {

// The process and its children. For a daemon, those are its template, spares and apps.
std::vector<pid_t> with_children(pid_t parent);

// Proportional set size plus page tables.
int64_t memory_kb(pid_t pid);

// The time that the living threads have spent on a CPU.
std::chrono::nanoseconds cpu_time(pid_t pid);

}  // namespace zygote::testing
