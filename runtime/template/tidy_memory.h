#pragma once

#include <jni.h>

namespace zygote {

enum class FullCollection { kAllowed, kAvoided };

// Frees the memory that the template does not need, and arranges for children to allocate on new pages instead of
// copying the template's. It also waits for the compilers to finish.
void tidy_memory(JNIEnv* env, FullCollection full_collection);

}  // namespace zygote
