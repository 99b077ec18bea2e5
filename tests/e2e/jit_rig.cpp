// The native method of HotMethod.java.

#include <algorithm>

#include "runtime/hotspot/metadata.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/natives/jni/jni.h"

namespace zygote {

extern "C" JNIEXPORT jint JNICALL Java_HotMethod_profilingDataSize(JNIEnv* env, jclass type, jstring label) {
  const VmMethod method =
      *std::ranges::find(VmClass::of(env, type).methods(), jni::to_utf8(env, label), &VmMethod::label);
  auto* const data = field_at<std::byte*>(method.address(), field_offset({"Method"}, "_method_data"));
  return data == nullptr ? 0 : field_at<jint>(data, field_offset({"MethodData"}, "_size"));
}

}  // namespace zygote
