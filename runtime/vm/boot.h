#pragma once

#include <jni.h>

#include "runtime/control/boot_messages.h"
#include "runtime/vm/template_context.h"

namespace zygote {

// Takes a new VM to where it can be frozen: natives, preload, warm-up, settling and audit. Throws Error, or
// jni::PendingException.
BootDone boot_template(JNIEnv* env, TemplateContext& context);

}  // namespace zygote
