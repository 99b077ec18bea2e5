#pragma once

#include <string_view>

namespace zygote {

// Boots a JVM in this process and runs an app in it, which may take a checkpoint. `descriptor` is the number of a file
// that holds a CheckpointedRun (see protocol/image/checkpoint.h).
[[noreturn]] void run_until_checkpoint(std::string_view descriptor);

}  // namespace zygote
