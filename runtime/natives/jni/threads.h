#pragma once

#include <jni.h>

#include <string>
#include <thread>
#include <utility>

#include "runtime/natives/jni/exceptions.h"

namespace zygote::jni {

// Makes a thread that native code started a Java daemon thread for as long as it lives.
class Attachment {
 public:
  Attachment(JavaVM* vm, std::string thread_name) : vm_(vm) {
    JavaVMAttachArgs arguments{.version = kVersion, .name = thread_name.data()};
    void* env = nullptr;
    if (vm->AttachCurrentThreadAsDaemon(&env, &arguments) == JNI_OK) env_ = static_cast<JNIEnv*>(env);
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  // The VM hands a pending exception to the thread's uncaught exception handler.
  ~Attachment() {
    if (env_ != nullptr) vm_->DetachCurrentThread();
  }

  // Null if the VM refused, as it does once it is exiting.
  [[nodiscard]] JNIEnv* env() const { return env_; }

 private:
  JavaVM* vm_;
  JNIEnv* env_ = nullptr;
};

// Runs body(JNIEnv*) on a new thread that is attached to the VM. The body is destroyed there too, so it may own
// GlobalRefs. What it throws goes to Java's uncaught exception handler. If the VM is exiting, it does not run.
template <class Body>
[[nodiscard]] std::thread start_thread(JNIEnv* env, std::string name, Body body) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  return std::thread([vm, name = std::move(name), body = std::move(body)]() mutable {
    const Attachment attachment(vm, name);
    if (attachment.env() == nullptr) return;
    Body attached_body = std::move(body);
    guard(attachment.env(), [&] { attached_body(attachment.env()); });
  });
}

}  // namespace zygote::jni
