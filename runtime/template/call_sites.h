#pragma once

// The native half of CallSites.java, CallSiteLinking.java and ReadyLambdas.java.

#include <jni.h>

#include <vector>

#include "protocol/profile.h"
#include "runtime/natives/jni/references.h"
#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec call_site_linking_natives();
RegJNIRec ready_lambdas_natives();

// Returns a line for each call site: the name of its class, a space, and what the profile says.
jni::LocalRef<jobjectArray> list_call_sites(JNIEnv* env, const std::vector<ProfiledClass>& classes);

void start_recording_call_sites(JNIEnv* env);

// Adds the call sites that the app had to link itself to the classes of its run.
void add_recorded_call_sites(JNIEnv* env, ProfileContents& run);

}  // namespace zygote
