#pragma once

#include <jni.h>
#include <jvmti.h>

#include <string>

#include "runtime/template/virtual_machine.h"

namespace zygote {

// Starts an agent of the option -javaagent in a JVM that has booted already. The JDK's own libinstrument does the work,
// in the same two steps as during a boot.
class JavaAgent {
 public:
  // Reads the agent's manifest, and runs none of its code. `argument` is JAR or JAR=OPTIONS. Throws Error.
  JavaAgent(const VirtualMachine& vm, std::string argument);

  // Adds the jar to the class path, and calls premain. If that fails, libinstrument aborts the JVM, as under java.
  void start(JNIEnv* env) const { on_vm_init_(tool_, env, nullptr); }

 private:
  jvmtiEnv* tool_ = nullptr;
  jvmtiEventVMInit on_vm_init_ = nullptr;
};

}  // namespace zygote
