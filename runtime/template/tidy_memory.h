#pragma once

#include <jni.h>

#include <optional>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {

// A collection that zygote asks for would change the size of the heap for every app, in one of two ways. While this
// object exists, one collection leaves the size as it is.
class SteadyHeapSize {
 public:
  SteadyHeapSize();

 private:
  std::optional<TemporaryVmFlag> never_shrinks_;
};

// Makes a full collection, even if the options tell the JVM to ignore System.gc().
void collect_garbage(JNIEnv* env);

// Waits for the compilers to finish, and then makes the JIT forget how each method has been used.
void forget_workloads(JNIEnv* env);

enum class FullCollection { kAllowed, kAvoided };

// Frees the memory that the template does not need, and arranges for children to allocate on new pages instead of
// copying the template's. It also waits for the compilers to finish.
void tidy_memory(JNIEnv* env, FullCollection full_collection);

}  // namespace zygote
