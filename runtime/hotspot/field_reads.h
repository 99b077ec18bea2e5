#pragma once

#include <jni.h>
#include <jvmti.h>

#include <string>
#include <vector>

#include "runtime/natives/jni/references.h"

namespace zygote {

// While this object exists, classes call a static method wherever they would read one of their fields. JVMTI could
// report such reads itself, but only to an agent, and only with all compiled code turned off.
class RedirectedFieldReads {
 public:
  struct Field {
    std::string owner;  // such as "java/io/File"
    std::string name;
    std::string descriptor;
  };

  // For each field, the class `reader` has a public static method of the same name, which takes the field's owner as an
  // Object. Throws Error.
  RedirectedFieldReads(JNIEnv* env, std::vector<Field> fields, std::string reader);
  RedirectedFieldReads(const RedirectedFieldReads&) = delete;
  RedirectedFieldReads& operator=(const RedirectedFieldReads&) = delete;
  ~RedirectedFieldReads();

 private:
  static void JNICALL transform(jvmtiEnv* tool, JNIEnv* env, jclass type, jobject loader, const char* name,
                                jobject domain, jint size, const unsigned char* bytes, jint* new_size,
                                unsigned char** new_bytes);
  jvmtiError retransform();

  JNIEnv* env_;
  jvmtiEnv* tool_ = nullptr;
  std::vector<Field> fields_;
  std::string reader_;
  size_t changed_classes_ = 0;
};

}  // namespace zygote
