#include "Thermostat_jni.h"

namespace jni = zygote::jni;
using com::example::Thermostat;

jdouble Thermostat::toFahrenheit(JNIEnv*, jdouble celsius) { return celsius * 9 / 5 + 32; }

void Thermostat::replay(JNIEnv* env, jobject self, jintArray celsius) {
  auto report = [thermostat = jni::GlobalRef(env, self), values = jni::to_ints(env, celsius)](JNIEnv* thread_env) {
    for (const jint value : values) onReading(thread_env, thermostat.get(), value);
  };
  jni::start_thread(env, "sensor", std::move(report)).detach();
}

// Dynamic registration.
extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void*) {
  static constexpr zygote::RegJNIRec kTable[] = {REG_JNI(register_com_example_Thermostat)};
  return zygote::register_on_load(vm, kTable);
}

// Static registration. Nothing checks this signature against Java's.
extern "C" JNIEXPORT jint Java_com_example_Checksum_of(JNIEnv* env, jclass, jbyteArray bytes) {
  return jni::guard(env, [&] {
    jint sum = 0;
    for (const char byte : jni::to_bytes(env, bytes)) sum += static_cast<unsigned char>(byte);
    return sum;
  });
}
