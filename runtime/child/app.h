#pragma once

#include <jni.h>

#include <string>

#include "protocol/image/handover.h"
#include "protocol/image/restored_state.h"
#include "runtime/template/template_context.h"

namespace zygote {

// Handles a dummy request, whose main method does nothing visible. In the template, this links the code that runs
// between a request's arrival and main. In a spare, it takes that code's page faults before any caller is waiting. The
// method prints a line to the file `output`, unless that is empty.
void rehearse_app(JNIEnv* env, TemplateContext& context, const std::string& output);

// Waits for a thawed child's request on `socket`, applies it to the process and the JDK, and returns its program. If
// that fails, the child tells the daemon and exits.
Program become_app(JNIEnv* env, TemplateContext& context, int socket);

// Runs all the repairs in a process that has its caller's descriptors and working directory already. Throws Error or
// jni::PendingException.
void adapt_to_own_process(JNIEnv* env, TemplateContext& context, const RestoredApp& app);

// Is like become_app(), for a process that zjava has restored from an image, and that has its caller's state already.
// If that fails, the process takes the loader's way out. This also starts the app's agents. If the app only asks for
// the JDK's version, this prints it and ends the process.
Program become_restored_app(JNIEnv* env, TemplateContext& context, const Handover& handover, const RestoredApp& app);

// Calls the program's main method, and ends the process as the java launcher would.
[[noreturn]] void run_main(JNIEnv* env, const TemplateContext& context, const Program& program);

}  // namespace zygote
