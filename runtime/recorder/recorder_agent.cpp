// This JVMTI agent records a profile under plain java. With -agentpath:librecorder.so=PROFILE, it adds the loaded
// classes to that profile when the JVM ends. It asks for no JVMTI capability, so the program runs as it would without
// it. With =SECONDS,PROFILE it also does so once after that time, for a service that may never end.

#include <jvmti.h>

#include <exception>
#include <mutex>
#include <string>
#include <thread>

#include "base/signal_mask.h"
#include "base/text.h"
#include "protocol/profile.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

// This is never freed, because exit() may run destructors while the JVM is still ending.
const std::string* profile_path = nullptr;
std::chrono::seconds early_recording_delay{0};
std::mutex recording_mutex;

// Removes the agent from the options that the program can see. Programs that start another JVM often copy their own
// options to it.
void hide_from_program() {
  const VmStructs structs;
  std::vector<std::string> options = structs.vm_options();
  std::erase_if(options, [](const std::string& option) {
    return option.starts_with("-agentpath:") && option.ends_with(*profile_path);
  });
  structs.show_vm_options(options);
}

void record_profile(JNIEnv* env) {
  try {
    const std::scoped_lock lock(recording_mutex);
    add_to_profile(*profile_path, {.classes = profile_built_in_classes(env)});
  } catch (const std::exception&) {
    env->ExceptionClear();  // A failure to record the profile must not change the program's result.
  }
}

void record_after_delay(JavaVM* vm) {
  block_all_signals();
  std::this_thread::sleep_for(early_recording_delay);
  JavaVMAttachArgs thread{.version = JNI_VERSION_1_8, .name = const_cast<char*>("Profile Recorder")};
  JNIEnv* env = nullptr;
  if (vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &thread) != JNI_OK) return;
  record_profile(env);
  vm->DetachCurrentThread();
}

void JNICALL on_vm_init(jvmtiEnv* /*tool*/, JNIEnv* env, jthread /*main*/) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  try {
    std::thread(record_after_delay, vm).detach();
  } catch (const std::exception&) {
    return;  // The limit on threads is reached, so only the end is recorded.
  }
}

void JNICALL on_vm_death(jvmtiEnv* /*tool*/, JNIEnv* env) { record_profile(env); }

}  // namespace
}  // namespace zygote

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  try {
    std::string_view path = options != nullptr ? options : "";
    const auto seconds = zygote::parse_integer<uint32_t>(path.substr(0, path.find(',')));
    if (seconds) path.remove_prefix(path.find(',') + 1);
    zygote::early_recording_delay = std::chrono::seconds(seconds.value_or(0));
    zygote::profile_path = new std::string(path);
    zygote::hide_from_program();
    jvmtiEnv* const tool = zygote::new_jvmti_env(vm);
    const jvmtiEventCallbacks callbacks{.VMInit = zygote::on_vm_init, .VMDeath = zygote::on_vm_death};
    tool->SetEventCallbacks(&callbacks, sizeof callbacks);
    tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
    if (seconds > 0U) tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, nullptr);
  } catch (const std::exception&) {
    return JNI_OK;  // The program must run even if it cannot be recorded.
  }
  return JNI_OK;
}
