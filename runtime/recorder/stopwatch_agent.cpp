// This JVMTI agent times a run of plain java, for `zygotectl stats`. With -agentpath:libstopwatch.so=LOG, it adds the
// duration to that call log when the JVM ends. JVMTI tells agents of that end in the order of their options, so this
// one goes before the recorder, whose work it should not count.

#include <jvmti.h>

#include <exception>
#include <string>

#include "protocol/image/call_log.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

// Programs that start another JVM often copy their own options to it.
void hide_from_program(const std::string& log) {
  const VmStructs structs;
  std::vector<std::string> options = structs.vm_options();
  std::erase_if(options, [&log](const std::string& option) { return option.ends_with("/libstopwatch.so=" + log); });
  structs.show_vm_options(options);
}

}  // namespace
}  // namespace zygote

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  try {
    const std::string log = options != nullptr ? options : "";
    zygote::time_this_run(zygote::TimedRun::starting_now(log, zygote::CallEntry::Kind::kPlainRun));
    zygote::hide_from_program(log);
    jvmtiEnv* const tool = zygote::new_jvmti_env(vm);
    const jvmtiEventCallbacks callbacks{
        .VMDeath = [](jvmtiEnv* /*tool*/, JNIEnv* /*env*/) { zygote::note_end_of_run(); }};
    tool->SetEventCallbacks(&callbacks, sizeof callbacks);
    tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
  } catch (const std::exception&) {
    return JNI_OK;  // The program must run even if it cannot be timed.
  }
  return JNI_OK;
}
