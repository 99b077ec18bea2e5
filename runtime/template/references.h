#pragma once

// The native half of References.java and PureInitializers.java.

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec pure_initializers_natives();
RegJNIRec references_natives();

}  // namespace zygote
