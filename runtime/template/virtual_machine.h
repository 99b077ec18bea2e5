#pragma once

#include <jni.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "base/jdk/jdk.h"
#include "protocol/template/boot_messages.h"
#include "runtime/natives/jni/references.h"

namespace zygote {

// Loads a JDK's libjvm, and never unloads it. The member functions throw Error.
class VirtualMachine {
 public:
  explicit VirtualMachine(const TemplateSpec& spec);

  // Returns the stack size that the java launcher would give the thread that runs main.
  [[nodiscard]] size_t main_stack_size() const;

  // Creates the JVM. The calling thread becomes its "main" thread.
  JNIEnv* create();

  // These call the JVM's functions behind the original native methods of java.lang.Shutdown, which we have replaced.
  void before_halt() const { before_halt_(); }
  void halt(jint status) const { halt_(status); }

  void load_jdk_library(std::string_view library) const;

  // Looks up a function in one of the JDK's own libraries. The library must be loaded already.
  template <class Function>
  Function* jdk_function(std::string_view library, const char* name) const {
    return reinterpret_cast<Function*>(jdk_symbol(library, name));
  }

  [[nodiscard]] const Jdk& jdk() const { return jdk_; }
  [[nodiscard]] JavaVM* get() const { return vm_; }

 private:
  void* jdk_symbol(std::string_view library, const char* name) const;

  const TemplateSpec& spec_;
  Jdk jdk_;
  void* library_;
  void (*before_halt_)();
  void (*halt_)(jint);
  JavaVM* vm_ = nullptr;
};

// Decodes the bytes in the locale's charset, as the JVM decodes its own options and working directory.
jni::LocalRef<jstring> platform_string(JNIEnv* env, const std::string& bytes);

}  // namespace zygote
