// The entry of libzygote_os.so, which zygote.jar loads when it is on an ordinary class path.

#include "runtime/natives/table.h"

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void*) {
  return zygote::register_on_load(vm, zygote::platform_natives());
}
