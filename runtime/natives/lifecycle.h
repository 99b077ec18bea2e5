#pragma once

// The steps of a template's life that zygote.os.RuntimeInit tells libraries about. Each throws Error if a hook fails.

#include <jni.h>

namespace zygote {

void announce_template(JNIEnv* env);
void run_before_freeze_hooks(JNIEnv* env);
void run_after_fork_hooks(JNIEnv* env);

}  // namespace zygote
