#pragma once

#include <span>

#include "runtime/natives/jni/registration.h"

namespace zygote {

// The natives that the runtime needs itself. They are registered before the platform's.
std::span<const RegJNIRec> runtime_natives();

}  // namespace zygote
