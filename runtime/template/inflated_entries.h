#pragma once

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec inflated_entries_natives();

}  // namespace zygote
