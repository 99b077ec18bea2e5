#pragma once

#include <jni.h>
#include <jvmti.h>

#include <functional>
#include <string>
#include <vector>

#include "protocol/profile.h"
#include "runtime/natives/jni/references.h"

namespace zygote {

// Returns a new JVMTI environment, or throws Error. From JDK 21 on, virtual threads are slower once the JVM has created
// one.
jvmtiEnv* new_jvmti_env(JavaVM* vm);

// Returns whether it is the boot, platform or system loader.
bool is_built_in_loader(JNIEnv* env, jobject loader);

// Returns the classes that those loaders have loaded, sorted by name, with their hot methods.
// Classes that cannot be loaded by name are left out.
std::vector<ProfiledClass> profile_built_in_classes(JNIEnv* env);

// Calls `visit` for each class that the loader has defined or has got from another loader, with that class's own
// loader.
void visit_classes_of_loader(JNIEnv* env, jobject loader,
                             const std::function<void(ProfiledClass, jobject defining_loader)>& visit);

// Discards the compiled code of the class's methods, and of all methods that have inlined them. They run in the
// interpreter again.
void discard_compiled_code(JNIEnv* env, jclass type);

// Returns all instances of the class. It walks the whole heap to find them.
jni::LocalRef<jobjectArray> instances_of(JNIEnv* env, jclass type);

}  // namespace zygote
