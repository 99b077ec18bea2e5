#pragma once

// The native half of zygote.internal.CustomLoaders and LoaderData, which preload for the program's own class loaders.

#include <vector>

#include "protocol/profile.h"
#include "runtime/natives/jni/references.h"
#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec custom_loaders_natives();
RegJNIRec loader_data_natives();

// Returns a zygote.internal.LoaderProfile.
jni::LocalRef<> to_java(JNIEnv* env, const ProfiledLoader& loader);

void start_recording_loaders(JNIEnv* env);
// Returns the loaders that have defined classes from jars since then, and are still there.
std::vector<ProfiledLoader> recorded_loaders(JNIEnv* env);

}  // namespace zygote
