// The native half of the fixture Scribblers. It runs a MemorySaver in a plain JVM, with no pause between its rounds.

#include <jni.h>

#include <memory>
#include <optional>
#include <span>

#include "runtime/memory/memory_saver.h"
#include "runtime/natives/jni/exceptions.h"

namespace {

std::optional<zygote::WhiteBox> white_box;
std::optional<zygote::Safepoints> safepoints;
zygote::MemorySaver* saver = nullptr;  // This is never destroyed, because the JVM keeps calling into it.

}  // namespace

extern "C" JNIEXPORT void JNICALL Java_Scribblers_freeze(JNIEnv* env, jclass /*self*/, jclass white_box_class,
                                                         jobject thread_group) {
  zygote::jni::guard(env, [&] {
    safepoints = zygote::Safepoints::create(env, white_box.emplace(env, white_box_class));
    saver = zygote::MemorySaver::create(env, *white_box, safepoints.value(), thread_group).release();
    saver->learn_from(env, [env] {
      jclass system = env->FindClass("java/lang/System");
      env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
    });
    saver->prepare_to_freeze(env, false);
  });
}

extern "C" JNIEXPORT jint JNICALL Java_Scribblers_giveBack(JNIEnv* /*env*/, jclass /*self*/, jboolean collects) {
  return static_cast<jint>(saver->give_back(collects == JNI_TRUE));
}

// Marks each page of the array and clears it again, many times. Returns how many marks it has lost.
extern "C" JNIEXPORT jint JNICALL Java_Scribblers_scribbleNatively(JNIEnv* env, jclass /*self*/, jbyteArray array) {
  constexpr size_t kStep = 4096;
  const auto size = static_cast<size_t>(env->GetArrayLength(array));
  void* const elements = env->GetPrimitiveArrayCritical(array, nullptr);
  const std::span bytes(static_cast<volatile char*>(elements), size);
  jint lost = 0;
  for (int round = 0; round < 3000; ++round) {
    for (size_t index = 0; index < size; index += kStep) bytes[index] = 1;
    for (size_t index = 0; index < size; index += kStep) {
      if (bytes[index] != 1) ++lost;
      bytes[index] = 0;
    }
  }
  env->ReleasePrimitiveArrayCritical(array, elements, 0);
  return lost;
}
