#pragma once

#include <jni.h>

#include <span>
#include <string>

#include "runtime/natives/jni/calls.h"

namespace zygote {
namespace jni {

struct NativeClass {
  JavaClass* java_class;
  std::span<const JNINativeMethod> methods;
};

using RegisterProc = int (*)(JNIEnv*);
using NativeLister = std::span<const NativeClass> (*)();

// The generator specializes this for each proc that it writes, so that a table can be listed without a VM.
template <RegisterProc>
inline constexpr NativeLister kListerOf = nullptr;

template <class Function>
JNINativeMethod native_method(const char* name, const char* descriptor, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(descriptor), reinterpret_cast<void*>(function)};
}

// Runs no initializer of the classes. A negative result leaves a Java exception pending.
int register_natives(JNIEnv* env, std::span<const NativeClass> classes) noexcept;

}  // namespace jni

// One row of a native table, as on Android. A proc returns a negative number if it fails.
struct RegJNIRec {
  jni::RegisterProc proc;
  const char* name;
  jni::NativeLister lister;
};

#define REG_JNI(proc) (::zygote::RegJNIRec{proc, #proc, ::zygote::jni::kListerOf<proc>})

// Runs the procs in order. The first that fails ends it, with an Error that names the proc and the cause.
void register_jni_procs(JNIEnv* env, std::span<const RegJNIRec> table);

// One line for each method of the table's generated procs: class, name and descriptor.
std::string list_natives(std::span<const RegJNIRec> table);

// The whole of a JNI_OnLoad that registers a table. A failure reaches the loader as an UnsatisfiedLinkError.
jint register_on_load(JavaVM* vm, std::span<const RegJNIRec> table) noexcept;

}  // namespace zygote
