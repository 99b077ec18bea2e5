#pragma once

#include "cli/zjava/java_command.h"
#include "cli/zjava/real_java.h"

namespace zygote {

// Makes this process the app that the command starts or restores. Throws Error, and never runs the real java.
[[noreturn]] void run_with_checkpoints(const ToolCommand& command, const CheckpointOptions& options);

}  // namespace zygote
