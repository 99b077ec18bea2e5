// While the JVM boots, libinstrument's Agent_OnLoad asks for the event VMInit, and its handler for that event calls
// premain. In a JVM that has booted, it asks for no event. So we give it a JVMTI environment that reports the earlier
// phase, and that passes the handler to us.

#include "runtime/child/java_agent.h"

#include <utility>

#include "base/error.h"

namespace zygote {
namespace {

// The state of the call of Agent_OnLoad that is in progress.
struct Loading {
  jvmtiEnv* tool = nullptr;
  const jvmtiInterface_1_* real_functions = nullptr;
  jvmtiInterface_1_ functions{};
  jvmtiEventVMInit on_vm_init = nullptr;
};

Loading loading;
JavaVM* real_vm = nullptr;

jvmtiError JNICALL report_boot_phase(jvmtiEnv* /*tool*/, jvmtiPhase* phase) {
  *phase = JVMTI_PHASE_ONLOAD;
  return JVMTI_ERROR_NONE;
}

jvmtiError JNICALL take_handler(jvmtiEnv* /*tool*/, const jvmtiEventCallbacks* callbacks, jint /*size*/) {
  loading.on_vm_init = callbacks->VMInit;
  return JVMTI_ERROR_NONE;
}

// Only an agent's first environment is changed. An agent that may retransform classes gets a second one.
jint JNICALL get_environment(JavaVM* /*vm*/, void** environment, jint version) {
  const jint result = real_vm->GetEnv(environment, version);
  if (result != JNI_OK || loading.tool != nullptr) return result;
  loading.tool = static_cast<jvmtiEnv*>(*environment);
  loading.functions = *loading.tool->functions;
  loading.functions.GetPhase = report_boot_phase;
  loading.functions.SetEventCallbacks = take_handler;
  loading.real_functions = std::exchange(loading.tool->functions, &loading.functions);
  return result;
}

// libinstrument keeps the JavaVM that it is given, and calls only its GetEnv.
constexpr JNIInvokeInterface_ kFunctionsOfBootingVm{.GetEnv = get_environment};
JavaVM booting_vm{&kFunctionsOfBootingVm};

}  // namespace

JavaAgent::JavaAgent(const VirtualMachine& vm, std::string argument) {
  vm.load_jdk_library("libinstrument.so");
  auto* const on_load = vm.jdk_function<jint(JavaVM*, char*, void*)>("libinstrument.so", "Agent_OnLoad");
  real_vm = vm.get();
  loading = {};
  if (on_load(&booting_vm, argument.data(), nullptr) != JNI_OK || loading.on_vm_init == nullptr) {
    throw Error("cannot load the agent");
  }
  loading.tool->functions = loading.real_functions;
  tool_ = loading.tool;
  on_vm_init_ = loading.on_vm_init;
}

}  // namespace zygote
