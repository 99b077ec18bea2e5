#include "runtime/template/definitions.h"

#include <array>
#include <atomic>

#include "Definitions_jni.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/wrapped_natives.h"

namespace zygote {
namespace {

using internal::Definitions;

std::atomic<size_t> given_count = 0;

struct Definition {
  jobject loader = nullptr;
  jstring name = nullptr;
  jbyteArray bytes = nullptr;  // null unless a class of the template could take the place of this one
  jint offset = 0;
  jint length = 0;
  jobject domain = nullptr;
};

jclass define(JNIEnv* env, const Definition& wanted, const auto& really_define) {
  return jni::guard(env, [&] {
    jni::LocalRef<jclass> type =
        Definitions::before(env, wanted.loader, wanted.name, wanted.bytes, wanted.offset, wanted.length, wanted.domain);
    if (type) {
      ++given_count;
      return type;
    }
    type = jni::adopt(env, really_define());
    Definitions::after(env, wanted.loader, wanted.name, type.get());
    return type;
  });
}

// Each of these replaces one of ClassLoader's native methods.
jclass JNICALL define_from_array(JNIEnv* env, jclass self, jobject loader, jstring name, jbyteArray bytes, jint offset,
                                 jint length, jobject domain, jstring source) {
  return define(env, {loader, name, bytes, offset, length, domain}, [&] {
    return original<define_from_array>(env, self, loader, name, bytes, offset, length, domain, source);
  });
}

jclass JNICALL define_from_buffer(JNIEnv* env, jclass self, jobject loader, jstring name, jobject buffer, jint offset,
                                  jint length, jobject domain, jstring source) {
  return define(env, {loader, name}, [&] {
    return original<define_from_buffer>(env, self, loader, name, buffer, offset, length, domain, source);
  });
}

jclass JNICALL define_by_lookup(JNIEnv* env, jclass self, jobject loader, jclass lookup, jstring name, jbyteArray bytes,
                                jint offset, jint length, jobject domain, jboolean initializes, jint flags,
                                jobject data) {
  constexpr unsigned kHasNoName = 2;  // Lookup.defineHiddenClass() sets this flag.
  const auto really_define = [&] {
    return original<define_by_lookup>(env, self, loader, lookup, name, bytes, offset, length, domain, initializes,
                                      flags, data);
  };
  return (static_cast<unsigned>(flags) & kHasNoName) != 0 ? really_define()
                                                          : define(env, {loader, name}, really_define);
}

// Unsafe's own function is not exported, but does the same as ClassLoader's.
jclass JNICALL define_by_unsafe(JNIEnv* env, jobject /*self*/, jstring name, jbyteArray bytes, jint offset, jint length,
                                jobject loader, jobject domain) {
  return define(env, {loader, name}, [&] {
    return original<define_from_array>(env, nullptr, loader, name, bytes, offset, length, domain, nullptr);
  });
}

jclass JNICALL define_by_jni(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  const jni::LocalRef<jstring> java_name(env, name != nullptr ? env->NewStringUTF(name) : nullptr);
  if (env->ExceptionCheck() == JNI_TRUE) return nullptr;
  return define(env, {loader, java_name.get()},
                [&] { return original<define_by_jni>(env, name, loader, bytes, length); });
}

}  // namespace

void internal::Definitions::intercept(JNIEnv* env, jclass class_loader, jclass unsafe) {
  replace_natives(env, class_loader,
                  std::array{kClassLoaderNatives.wrap<define_by_lookup>("defineClass0", kDefineByLookup),
                             kClassLoaderNatives.wrap<define_from_array>(
                                 "defineClass1",
                                 "(Ljava/lang/ClassLoader;Ljava/lang/String;[BII"
                                 "Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"),
                             kClassLoaderNatives.wrap<define_from_buffer>(
                                 "defineClass2",
                                 "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;II"
                                 "Ljava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;")});
  replace_natives(
      env, unsafe,
      std::array{jni::native_method(
          "defineClass0",
          "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
          define_by_unsafe)});
  // All threads share one table of JNI functions.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): HotSpot writes to the table too
  original<define_by_jni> = std::exchange(const_cast<JNINativeInterface_*>(env->functions)->DefineClass, define_by_jni);
}

RegJNIRec definitions_natives() { return REG_JNI(register_zygote_internal_Definitions); }

size_t count_given_classes() { return given_count; }

}  // namespace zygote
