// To parse a jar, ZipFile asks for the file's length and then reads its end. For a jar that KeptJars.java has parsed
// already, those two calls show it an empty archive.

#include "runtime/template/kept_jars.h"

#include <array>
#include <string_view>
#include <utility>

#include "KeptJars_jni.h"
#include "base/file_stamp.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/wrapped_natives.h"

namespace zygote {
namespace {

using internal::KeptJars;

// An empty archive is one record, in which all but the signature is zero.
constexpr std::array<char, 22> kEmptyArchive{'P', 'K', 5, 6};

// The KeptJars.Opening of this thread. The reference is weak, because it stays behind if the file cannot be opened.
thread_local jweak awaited = nullptr;

jni::LocalRef<> take_awaited(JNIEnv* env) {
  if (awaited == nullptr) return {};
  jni::LocalRef<> opening(env, env->NewLocalRef(awaited));
  env->DeleteWeakGlobalRef(std::exchange(awaited, nullptr));
  return opening;
}

jlong JNICALL length_of_file(JNIEnv* env, jobject file) {
  return jni::guard(env, [&] {
    const jni::LocalRef<> opening = take_awaited(env);
    if (!opening || !KeptJars::mayShowEmpty(env, opening.get(), file)) return original<length_of_file>(env, file);
    KeptJars::await(env, opening.get());
    return jlong{kEmptyArchive.size()};
  });
}

jint JNICALL read_from_file(JNIEnv* env, jobject file, jbyteArray bytes, jint offset, jint length) {
  return jni::guard(env, [&] {
    const jni::LocalRef<> opening = take_awaited(env);
    if (!opening || !KeptJars::isShownEmpty(env, opening.get(), file)) {
      return original<read_from_file>(env, file, bytes, offset, length);
    }
    jni::copy_to_java(env, {kEmptyArchive.data(), kEmptyArchive.size()}, bytes, offset);
    return jint{kEmptyArchive.size()};
  });
}

jni::LocalRef<jstring> text_of(JNIEnv* env, const FileStamp& stamp) {
  return jni::to_java_string(env, concat(stamp.device, ' ', stamp.inode, ' ', stamp.size, ' ', stamp.changed_ns));
}

}  // namespace

namespace internal {

jni::LocalRef<jstring> KeptJars::stampOfPath(JNIEnv* env, jbyteArray path) {
  return text_of(env, FileStamp::take(jni::to_bytes(env, path)));
}

jni::LocalRef<jstring> KeptJars::stampOfDescriptor(JNIEnv* env, jint number) {
  return text_of(env, FileStamp::of_open_file("", number));
}

void KeptJars::intercept(JNIEnv* env, jclass random_access_file, jstring suffix_of_natives) {
  constexpr JdkNatives kJdk{"libjava.so", "Java_java_io_RandomAccessFile_"};
  const std::string length = "length" + jni::to_utf8(env, suffix_of_natives);
  const std::string read = "readBytes" + jni::to_utf8(env, suffix_of_natives);
  replace_natives(
      env, random_access_file,
      std::array{kJdk.wrap<length_of_file>(length.c_str(), "()J"), kJdk.wrap<read_from_file>(read.c_str(), "([BII)I")});
}

void KeptJars::await(JNIEnv* env, jobject opening) {
  take_awaited(env);
  awaited = env->NewWeakGlobalRef(opening);
  jni::throw_if_pending(env);
}

}  // namespace internal

RegJNIRec kept_jars_natives() { return REG_JNI(register_zygote_internal_KeptJars); }

}  // namespace zygote
