#pragma once

// Copies between Java and C++. A null argument raises NullPointerException, and a range outside its array
// IndexOutOfBoundsException.

#include <jni.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/natives/jni/references.h"

namespace zygote::jni {

// Standard UTF-8, which JNI's own "UTF" functions do not speak. What is malformed becomes U+FFFD.
std::string to_utf8(JNIEnv* env, jstring text);
LocalRef<jstring> to_java_string(JNIEnv* env, std::string_view utf8);

// As to_utf8(), for a path or name that the kernel would cut short at a NUL: that is an IllegalArgumentException.
std::string to_c_string(JNIEnv* env, jstring text);

std::string to_bytes(JNIEnv* env, jbyteArray array);
std::string to_bytes(JNIEnv* env, jbyteArray array, jint offset, jint length);
LocalRef<jbyteArray> to_java_bytes(JNIEnv* env, std::string_view bytes);
void copy_to_java(JNIEnv* env, std::string_view bytes, jbyteArray array, jint offset);

std::vector<jint> to_ints(JNIEnv* env, jintArray array);
LocalRef<jintArray> to_java_ints(JNIEnv* env, std::span<const jint> values);

// String[], whose elements are read as by to_c_string().
std::vector<std::string> to_strings(JNIEnv* env, jobjectArray array);
LocalRef<jobjectArray> to_java_strings(JNIEnv* env, std::span<const std::string> strings);
using StringDecoder = LocalRef<jstring> (*)(JNIEnv*, const std::string&);
LocalRef<jobjectArray> to_java_strings(JNIEnv* env, std::span<const std::string> strings, StringDecoder decode);

// byte[][]
LocalRef<jobjectArray> to_java_byte_arrays(JNIEnv* env, std::span<const std::string> arrays);

}  // namespace zygote::jni
