#pragma once

#include <jni.h>

namespace zygote {

// Makes a full collection, even if the options tell the JVM to ignore System.gc().
void collect_garbage(JNIEnv* env);

enum class FullCollection { kAllowed, kAvoided };

// Frees the memory that the template does not need, and arranges for children to allocate on new pages instead of
// copying the template's. It also waits for the compilers to finish.
void tidy_memory(JNIEnv* env, FullCollection full_collection);

}  // namespace zygote
