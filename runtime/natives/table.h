#pragma once

#include <span>

#include "runtime/natives/jni/registration.h"

namespace zygote {

// The natives of zygote.jar. Registering them initializes no class, opens nothing and starts no thread.
std::span<const RegJNIRec> platform_natives();

}  // namespace zygote
