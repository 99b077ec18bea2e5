#pragma once

#include <sys/types.h>

#include <string>

namespace zygote::testing {

// Whether a thread of the process is running or waiting for a CPU. A slow app with none is hung, not starved.
bool wants_cpu(pid_t pid);

// Each thread's state and its times on and waiting for a CPU, then the native stacks if gdb is installed.
std::string describe_threads(pid_t pid);

}  // namespace zygote::testing
