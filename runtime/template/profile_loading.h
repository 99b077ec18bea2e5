#pragma once

// The steps by which a template takes in its profile. They throw Error or jni::PendingException.

#include "protocol/profile.h"
#include "runtime/template/template_context.h"

namespace zygote {

// Reads the profile, and returns as much of it as this template has room and use for.
ProfileContents choose_from_profile(const TemplateContext& context);

// Loads and links the classes, and returns how many it found.
jint load_profile(JNIEnv* env, TemplateContext& context, const ProfileContents& profile);

// Compiles the hot methods. The more of the JDK has been initialized by then, the better the code is.
void compile_profile(JNIEnv* env, TemplateContext& context, const ProfileContents& profile);

}  // namespace zygote
