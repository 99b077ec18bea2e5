#pragma once

// The native half of References.java.

#include "runtime/hotspot/metadata.h"
#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec references_natives();

// Undoes the resolved static calls that assume what the name of this class means. Only the template may call this.
void forget_static_calls_to(VmClass type);

}  // namespace zygote
