#include <chrono>

#include "SystemClock_jni.h"

namespace zygote::os {

jlong SystemClock::uptimeNanos(JNIEnv*) { return std::chrono::steady_clock::now().time_since_epoch().count(); }

}  // namespace zygote::os
