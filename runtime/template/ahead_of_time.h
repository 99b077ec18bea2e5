#pragma once

// The native half of zygote.internal.AheadOfTime.

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec ahead_of_time_natives();

}  // namespace zygote
