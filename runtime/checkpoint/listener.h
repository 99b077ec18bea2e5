#pragma once

#include "runtime/checkpoint/checkpoint.h"

namespace zygote {

// Starts the thread that takes requests from `zygotectl checkpoint`, for the app's own user and root. Throws Error.
void listen_for_checkpoint_requests(Checkpointer& checkpointer);

}  // namespace zygote
