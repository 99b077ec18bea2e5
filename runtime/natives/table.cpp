#include "runtime/natives/table.h"

#include "SystemClock_jni.h"

namespace zygote {

std::span<const RegJNIRec> platform_natives() {
  static constexpr RegJNIRec kTable[] = {
      REG_JNI(register_zygote_os_SystemClock),
  };
  return kTable;
}

}  // namespace zygote
