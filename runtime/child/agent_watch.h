#pragma once

#include <cstddef>

#include "runtime/natives/jni/registration.h"

namespace zygote {

// These natives tell Agents.java when a Java agent adds a transformer or extends the boot class path.
RegJNIRec agent_watch_natives();

// Returns how many classes a coverage agent has been shown. The template has compiled that agent, so it saves time for
// each of them, as it does for a preloaded class.
size_t count_measured_classes();

}  // namespace zygote
