#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/image/saved_descriptor.h"

namespace zygote {

// Something that a checkpoint cannot hold.
struct Obstacle {
  std::string text;
  int32_t subject = 0;  // a descriptor's number, or a subprocess's negated pid, or 0
};

// A log that is named /dev/stdout must lead to the restored app's standard output.
struct StreamCopy {
  int32_t descriptor = 0;
  int32_t stream = 0;
};

struct Inspection {
  std::vector<ImageDescriptor> descriptors;
  std::vector<Obstacle> obstacles;
};

// Looks at all that the kernel holds for a frozen app. This process must have inherited the app's descriptors.
Inspection inspect_app(pid_t app, std::vector<StreamCopy> stream_copies);

}  // namespace zygote
