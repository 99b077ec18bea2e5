#pragma once

#include <jni.h>

#include <chrono>
#include <functional>
#include <memory>

#include "runtime/hotspot/code_cache.h"
#include "runtime/hotspot/java_heap.h"
#include "runtime/memory/pages.h"
#include "runtime/memory/safepoints.h"
#include "runtime/natives/jni/references.h"

namespace zygote {

// A page that an app has written stays its own copy, even when it is free again or has its old contents back. This
// class gives such pages back, when the app goes idle and after a full collection.
class MemorySaver {
 public:
  // Call this in the template. It returns null if the collector is unknown, if libjvm lacks a symbol, or if the options
  // ask for the heap to stay in memory.
  static std::unique_ptr<MemorySaver> create(JNIEnv* env, const WhiteBox& white_box, const Safepoints& safepoints,
                                             jobject system_thread_group);

  // The template must make a full collection through this function, while the JVM is idle.
  void learn_from(JNIEnv* env, const std::function<void()>& collection);

  // Call this last before a freeze. Apps can go back only to pages of a file, so pass false unless they will get an
  // image.
  void prepare_to_freeze(JNIEnv* env, bool will_be_saved);

  // Call this in the app, on a thread that the JVM does not know. That thread waits only through `sleep_for`.
  using Sleep = std::function<void(std::chrono::nanoseconds)>;
  [[noreturn]] void watch_app(bool has_collected_since_start, const Sleep& sleep_for);

  // This is one round of watch_app(). It returns how many pages it has dropped.
  size_t give_back(bool collects_first);

 private:
  MemorySaver(JNIEnv* env, const WhiteBox& white_box, const Safepoints& safepoints, jobject system_thread_group);

  [[nodiscard]] bool may_join_vm() const;
  [[nodiscard]] bool is_heap_still() const;
  size_t drop_pages();

  JavaVM* vm_ = nullptr;
  const WhiteBox& white_box_;
  const Safepoints& safepoints_;
  jni::GlobalRef<> system_thread_group_;
  VmClass security_manager_;
  VmClass initialized_class_;
  JavaHeap heap_;
  CodeCache code_;
  FileViews views_;
  uint8_t cycle_at_freeze_ = 0;
  uint32_t full_collections_seen_ = 0;
};

}  // namespace zygote
