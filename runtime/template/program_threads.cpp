#include "runtime/template/program_threads.h"

#include "ProgramThreads_jni.h"
#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/hotspot/vm_threads.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

// This JVMTI environment is created only if there is a thread to suspend, because JVMTI makes virtual threads switch
// more slowly.
jvmtiEnv* suspender = nullptr;

void check_suspender(jvmtiError error, std::string_view action) {
  // The phase is wrong if a signal is ending the JVM.
  if (error == JVMTI_ERROR_NONE || error == JVMTI_ERROR_THREAD_NOT_ALIVE || error == JVMTI_ERROR_WRONG_PHASE) return;
  throw Error(concat("cannot ", action, " the program's threads: JVMTI error ", static_cast<int>(error)));
}

}  // namespace

namespace internal {

void ProgramThreads::awaitSettled(JNIEnv* /*env*/) { wait_until_settled(); }

void ProgramThreads::suspend(JNIEnv* /*env*/, jobject thread) {
  if (suspender == nullptr) {
    suspender = new_jvmti_env(TemplateContext::instance().vm.get());
    jvmtiCapabilities capabilities{};
    capabilities.can_suspend = 1;
    check_suspender(suspender->AddCapabilities(&capabilities), "suspend");
  }
  check_suspender(suspender->SuspendThread(thread), "suspend");
}

void ProgramThreads::resume(JNIEnv* /*env*/, jobject thread) {
  const jvmtiError error = suspender->ResumeThread(thread);
  if (error != JVMTI_ERROR_THREAD_NOT_SUSPENDED) check_suspender(error, "resume");
}

}  // namespace internal

RegJNIRec program_threads_natives() { return REG_JNI(register_zygote_internal_ProgramThreads); }

void resume_program_threads(JNIEnv* env) {
  if (suspender == nullptr) return;
  internal::ProgramThreads::resumeAll(env);
  // HotSpot lets only one agent at a time have the capability to suspend threads, so we give it up.
  suspender->DisposeEnvironment();
}

}  // namespace zygote
