#pragma once

#include <jni.h>

#include <functional>
#include <optional>

#include "runtime/hotspot/white_box.h"

namespace zygote {

// Runs our own code while HotSpot has stopped all threads that use the Java heap. Threads in native code go on.
//
// HotSpot's VM thread reads the clock just before it stops the others, and again as soon as they have stopped. So the
// work is done inside that second call. JVMTI has a callback for this, but would slow virtual threads down.
class Safepoints {
 public:
  // Returns nothing if libjvm has no symbol table, or reads the clock in an unknown way. A process may call this only
  // once.
  static std::optional<Safepoints> create(JNIEnv* env, const WhiteBox& white_box);

  // Only one thread at a time may call this. The work must not call the JVM. If it throws, so does this.
  void run(JNIEnv* env, const std::function<void()>& work) const;

 private:
  explicit Safepoints(const WhiteBox& white_box) : white_box_(&white_box) {}

  const WhiteBox* white_box_;
};

}  // namespace zygote
