#pragma once

#include "cli/service/service.h"

namespace zygote {

// Starts a process that will ask this one for a checkpoint, at the moment that the service's settings give. It is no
// child of this process, and it gives up when this process ends. Throws Error.
void start_checkpoint_trigger(const Service& service);

}  // namespace zygote
