#include "runtime/child/agent_watch.h"

#include <array>
#include <atomic>

#include "Agents_jni.h"
#include "base/text.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

std::atomic<size_t> measured_count = 0;

// Calls the JDK's own code for a native method of InstrumentationImpl. That class loads the library as it initializes.
template <class... Arguments>
void call_original(const char* method, JNIEnv* env, jobject self, Arguments... arguments) {
  TemplateContext::instance().vm.jdk_function<void(JNIEnv*, jobject, Arguments...)>(
      "libinstrument.so", concat("Java_sun_instrument_InstrumentationImpl_", method).c_str())(env, self, arguments...);
}

void note_transformer(const char* method, JNIEnv* env, jobject self, jlong agent, jboolean has_any) {
  jni::guard(env, [&] {
    internal::Agents::noteTransformer(env, self);
    call_original(method, env, self, agent, has_any);
  });
}

void JNICALL set_has_transformers(JNIEnv* env, jobject self, jlong agent, jboolean has_any) {
  note_transformer("setHasTransformers", env, self, agent, has_any);
}

void JNICALL set_has_retransformers(JNIEnv* env, jobject self, jlong agent, jboolean has_any) {
  note_transformer("setHasRetransformableTransformers", env, self, agent, has_any);
}

void JNICALL append_jar(JNIEnv* env, jobject self, jlong agent, jstring path, jboolean is_for_boot_loader) {
  jni::guard(env, [&] {
    if (is_for_boot_loader == JNI_TRUE) internal::Agents::noteBootJar(env, path);
    call_original("appendToClassLoaderSearch0", env, self, agent, path, is_for_boot_loader);
  });
}

void note_redefinition(const char* method, JNIEnv* env, jobject self, jlong agent, jobjectArray changes) {
  jni::guard(env, [&] {
    if (changes != nullptr) internal::Agents::noteRedefinition(env, changes);
    call_original(method, env, self, agent, changes);
  });
}

void JNICALL retransform(JNIEnv* env, jobject self, jlong agent, jobjectArray classes) {
  note_redefinition("retransformClasses0", env, self, agent, classes);
}

void JNICALL redefine(JNIEnv* env, jobject self, jlong agent, jobjectArray definitions) {
  note_redefinition("redefineClasses0", env, self, agent, definitions);
}

}  // namespace

void internal::Agents::intercept(JNIEnv* env, jclass instrumentation) {
  replace_natives(
      env, instrumentation,
      std::array{jni::native_method("setHasTransformers", "(JZ)V", set_has_transformers),
                 jni::native_method("setHasRetransformableTransformers", "(JZ)V", set_has_retransformers),
                 jni::native_method("appendToClassLoaderSearch0", "(JLjava/lang/String;Z)V", append_jar),
                 jni::native_method("retransformClasses0", "(J[Ljava/lang/Class;)V", retransform),
                 jni::native_method("redefineClasses0", "(J[Ljava/lang/instrument/ClassDefinition;)V", redefine)});
}

void internal::Agents::countMeasuredClass(JNIEnv* /*env*/) { ++measured_count; }

size_t count_loads_saved_in_agent() {
  constexpr size_t kLoadsPerRewrite = 6;  // The agent parses the class, analyzes its code, and writes it anew.
  return measured_count * kLoadsPerRewrite;
}

RegJNIRec agent_watch_natives() { return REG_JNI(register_zygote_internal_Agents); }

}  // namespace zygote
