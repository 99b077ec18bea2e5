// This JVMTI agent records a profile under plain java. With -agentpath:librecorder.so=PROFILE, it adds the loaded
// classes to that profile when the JVM ends. It asks for no JVMTI capability, so the program runs as it would without
// it.

#include <jvmti.h>

#include <exception>
#include <string>

#include "protocol/profile.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

// This is never freed, because exit() may run destructors while the JVM is still ending.
const std::string* profile_path = nullptr;

// Removes the agent from the options that the program can see. Programs that start another JVM often copy their own
// options to it.
void hide_from_program() {
  const VmStructs structs;
  std::vector<std::string> options = structs.vm_options();
  std::erase_if(options, [](const std::string& option) {
    return option.starts_with("-agentpath:") && option.ends_with("=" + *profile_path);
  });
  structs.show_vm_options(options);
}

void JNICALL on_vm_death(jvmtiEnv* /*tool*/, JNIEnv* env) {
  try {
    add_to_profile(*profile_path, {.classes = profile_built_in_classes(env)});
  } catch (const std::exception&) {
    env->ExceptionClear();  // A failure to record the profile must not change the program's result.
  }
}

}  // namespace
}  // namespace zygote

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  try {
    zygote::profile_path = new std::string(options != nullptr ? options : "");
    zygote::hide_from_program();
    jvmtiEnv* const tool = zygote::new_jvmti_env(vm);
    const jvmtiEventCallbacks callbacks{.VMDeath = zygote::on_vm_death};
    tool->SetEventCallbacks(&callbacks, sizeof callbacks);
    tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
  } catch (const std::exception&) {
    return JNI_OK;  // The program must run even if it cannot be recorded.
  }
  return JNI_OK;
}
