#pragma once

// Between GetPrimitiveArrayCritical and its release, native code and the kernel may write to the Java heap. A safepoint
// does not stop them, but it does keep any thread from entering such a region.

#include <jni.h>

namespace zygote {

// Call this in the template, before any thread of the program has started. -Xcheck:jni must be off.
void count_critical_regions(JNIEnv* env);

bool is_any_thread_in_critical_region();

}  // namespace zygote
