#pragma once

#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec kept_jars_natives();

}  // namespace zygote
