#pragma once

// The native half of PureInitializers.java.

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec pure_initializers_natives();

}  // namespace zygote
