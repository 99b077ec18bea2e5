#pragma once

// The native half of zygote.internal.References.

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec references_natives();

}  // namespace zygote
