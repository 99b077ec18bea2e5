#pragma once

#include <jni.h>

#include <string>
#include <type_traits>

#include "base/text.h"
#include "runtime/natives/jni/registration.h"
#include "runtime/template/template_context.h"

namespace zygote {

// The JDK's own function for the native method whose place `Wrapper` has taken.
template <auto Wrapper>
decltype(Wrapper) original = nullptr;

// The native methods of one class of the JDK. `prefix` is how the names of their functions begin.
struct JdkNatives {
  const char* library;
  const char* prefix;

  // Sets original<Wrapper>, and returns an entry for replace_natives().
  template <auto Wrapper>
  [[nodiscard]] JNINativeMethod wrap(const char* name, const char* descriptor) const {
    original<Wrapper> = TemplateContext::instance().vm.jdk_function<std::remove_pointer_t<decltype(Wrapper)>>(
        library, concat(prefix, name).c_str());
    return jni::native_method(name, descriptor, Wrapper);
  }
};

inline constexpr JdkNatives kClassLoaderNatives{"libjava.so", "Java_java_lang_ClassLoader_"};

// This is the descriptor of ClassLoader.defineClass0().
inline constexpr const char* kDefineByLookup =
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/"
    "Object;)"
    "Ljava/lang/Class;";

}  // namespace zygote
