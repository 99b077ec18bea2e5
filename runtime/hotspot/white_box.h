#pragma once

#include <jni.h>

#include <map>
#include <string>

#include "runtime/hotspot/metadata.h"

namespace zygote {

// Gives orders to HotSpot's compilers and its collector. Every build of HotSpot has these functions, for the use of its
// own tests.
class WhiteBox {
 public:
  // Takes a class of the boot loader that is named jdk.test.whitebox.WhiteBox, and has a native method registerNatives.
  // Throws Error if this JVM lacks one of the functions.
  WhiteBox(JNIEnv* env, jclass type);

  // The method's class must be linked. It need not be initialized, and stays as it is.
  void start_compiling(JNIEnv* env, VmMethod method, jint tier) const;
  [[nodiscard]] bool is_being_compiled(JNIEnv* env, VmMethod method) const;

  // Returns the setting that the method had before.
  bool forbid_inlining(JNIEnv* env, VmMethod method, bool is_forbidden) const;

  void discard_all_compiled_code(JNIEnv* env) const;
  void collect_young(JNIEnv* env) const;
  void force_safepoint(JNIEnv* env) const;

 private:
  void call(JNIEnv* env, const char* name) const;
  template <class... Arguments>
  jboolean call_for_method(JNIEnv* env, const char* name, VmMethod method, Arguments... arguments) const;

  std::map<std::string, void*> functions_;
};

}  // namespace zygote
