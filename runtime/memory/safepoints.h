#pragma once

#include <jni.h>

#include <functional>

#include "runtime/hotspot/white_box.h"

namespace zygote {

// Runs our own code while HotSpot has stopped all threads that use the Java heap. Threads in native code go on.
//
// HotSpot's VM thread reads the clock just before it stops the others, and again as soon as they have stopped. So the
// work is done inside that second call. JVMTI has a callback for this, but would slow virtual threads down.
class Safepoints {
 public:
  // Takes the addresses of SafepointSynchronize::_state and VMThread::_vm_thread. A process can have only one of these.
  Safepoints(JNIEnv* env, const WhiteBox& white_box, void* state, void* vm_thread);

  // Only one thread at a time may call this. The work must not call the JVM. If it throws, so does this.
  void run(JNIEnv* env, const std::function<void()>& work) const;

 private:
  const WhiteBox& white_box_;
};

}  // namespace zygote
