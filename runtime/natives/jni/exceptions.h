#pragma once

#include <jni.h>

#include <exception>
#include <string>
#include <string_view>

#include "runtime/natives/jni/references.h"

namespace zygote::jni {

// Unwinds C++ while a Java exception is pending on this thread. Whoever catches it returns to Java, or calls
// take_exception().
class PendingException : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "a Java exception is pending"; }
};

inline void throw_if_pending(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_TRUE) throw PendingException();
}

// Owns the result of a JNI function that may have thrown.
template <class T>
LocalRef<T> adopt(JNIEnv* env, T reference) {
  LocalRef<T> owned(env, reference);
  throw_if_pending(env);
  return owned;
}

// These make a Java exception pending and throw PendingException.
[[noreturn]] void throw_java(JNIEnv* env, jthrowable exception);
[[noreturn]] void throw_java(JNIEnv* env, const char* class_name, std::string_view message);
void require_non_null(JNIEnv* env, jobject reference);

// Clears the pending Java exception and returns its toString(), or "" if there is none.
std::string take_exception(JNIEnv* env);

// What a native method declares. With IOException, that is what an Error becomes; a SystemError becomes its subclass
// zygote.os.ErrnoException, where zygote.jar is in reach.
enum class Throws { kUnchecked, kIoException };

// Inside a catch block, makes the Java counterpart of the C++ exception pending.
void translate_exception(JNIEnv* env, Throws throws) noexcept;

namespace detail {
template <class T>
T to_vm(T value) {
  return value;
}
template <class T>
T to_vm(LocalRef<T> reference) {
  return reference.release();
}
}  // namespace detail

// Runs the body of a native method. No C++ exception may unwind into the VM's frames.
template <class Body>
auto guard(JNIEnv* env, const Body& body, Throws throws = Throws::kUnchecked) noexcept {
  if constexpr (std::is_void_v<decltype(body())>) {
    try {
      body();
    } catch (...) {
      translate_exception(env, throws);
    }
  } else {
    decltype(detail::to_vm(body())) result{};
    const auto keep_result = [&] { result = detail::to_vm(body()); };
    guard(env, keep_result, throws);
    return result;
  }
}

}  // namespace zygote::jni
