#pragma once

// The native half of zygote.internal.Definitions.

#include <cstddef>

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec definitions_natives();

// Returns how many of the template's classes the program's own loaders have got in this process. Any thread may call
// this.
size_t count_given_classes();

}  // namespace zygote
