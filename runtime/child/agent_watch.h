#pragma once

#include <cstddef>

#include "runtime/natives/jni/registration.h"

namespace zygote {

// These natives tell Agents.java when a Java agent adds a transformer or extends the boot class path.
RegJNIRec agent_watch_natives();

// The template has compiled a coverage agent, and so saves time for each class that the agent is shown. This returns
// how many preloaded classes would have saved as much.
size_t count_loads_saved_in_agent();

}  // namespace zygote
