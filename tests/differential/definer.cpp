// A JNI library that defines a class, for changed_code_test.cpp.

#include <jni.h>

// NOLINTNEXTLINE(readability-identifier-naming): JNI prescribes the name
extern "C" JNIEXPORT void JNICALL Java_Changer_define(JNIEnv* env, jclass /*self*/, jobject loader, jbyteArray file) {
  jbyte* const bytes = env->GetByteArrayElements(file, nullptr);
  env->DefineClass("api/Api", loader, bytes, env->GetArrayLength(file));
  env->ReleaseByteArrayElements(file, bytes, JNI_ABORT);
}
