#include "runtime/natives/table.h"

#include "Debug_jni.h"
#include "Descriptor_jni.h"
#include "Gpio_jni.h"
#include "I2c_jni.h"
#include "LocalSocket_jni.h"
#include "Log_jni.h"
#include "MessageQueue_jni.h"
#include "Os_jni.h"
#include "Process_jni.h"
#include "SerialPort_jni.h"
#include "SharedMemory_jni.h"
#include "Spi_jni.h"
#include "SystemClock_jni.h"
#include "SystemProperties_jni.h"
#include "Trace_jni.h"
#include "UEventObserver_jni.h"
#include "Watchdog_jni.h"
#include "Zygote_jni.h"

namespace zygote {

std::span<const RegJNIRec> platform_natives() {
  // clang-format off
  static constexpr RegJNIRec kTable[] = {
      REG_JNI(register_zygote_os_Debug),
      REG_JNI(register_zygote_os_Descriptor),
      REG_JNI(register_zygote_os_Gpio),
      REG_JNI(register_zygote_os_I2c),
      REG_JNI(register_zygote_os_LocalSocket),
      REG_JNI(register_zygote_os_Log),
      REG_JNI(register_zygote_os_MessageQueue),
      REG_JNI(register_zygote_os_Os),
      REG_JNI(register_zygote_os_Process),
      REG_JNI(register_zygote_os_SerialPort),
      REG_JNI(register_zygote_os_SharedMemory),
      REG_JNI(register_zygote_os_Spi),
      REG_JNI(register_zygote_os_SystemClock),
      REG_JNI(register_zygote_os_SystemProperties),
      REG_JNI(register_zygote_os_Trace),
      REG_JNI(register_zygote_os_UEventObserver),
      REG_JNI(register_zygote_os_Watchdog),
      REG_JNI(register_zygote_os_Zygote),
  };
  // clang-format on
  return kTable;
}

}  // namespace zygote
