#pragma once

#include "runtime/natives/jni/registration.h"

namespace zygote {

// These natives tell Agents.java when a Java agent adds a transformer or extends the boot class path.
RegJNIRec agent_watch_natives();

}  // namespace zygote
