#include "runtime/template/main_thread.h"

#include <pthread.h>

#include "base/error.h"

namespace zygote {

void start_java_main_thread(const TemplateContext& context, void* (*body)(void*), void* argument) {
  pthread_attr_t attributes{};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, context.vm.main_stack_size());
  pthread_attr_setguardsize(&attributes, 0);  // The JVM makes its own guard pages.
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw SystemError("cannot start the VM's main thread", error);
}

}  // namespace zygote
