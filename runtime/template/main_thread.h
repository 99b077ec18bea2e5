#pragma once

#include <sys/prctl.h>
#include <sys/syscall.h>

#include "runtime/template/template_context.h"

namespace zygote {

// On aarch64, functions may sign their return addresses with a key that each exec() replaces, so a saved thread could
// not return in a restored process. Functions that have signed theirs already cannot return once this is off. So the
// system call is inlined into the caller, which must never return.
[[gnu::always_inline]] inline void turn_off_pointer_authentication() {
#if defined(__aarch64__)
  constexpr int kAllKeys = PR_PAC_APIAKEY | PR_PAC_APIBKEY | PR_PAC_APDAKEY | PR_PAC_APDBKEY;
  asm volatile("mov x8, %0; mov x0, %1; mov x1, %2; mov x2, #0; mov x3, #0; mov x4, #0; svc #0"
               :
               : "i"(SYS_prctl), "i"(PR_PAC_SET_ENABLED_KEYS), "i"(kAllKeys)
               : "x0", "x1", "x2", "x3", "x4", "x8", "memory");
#endif
}

// Like the java launcher, we run Java on a new thread, because HotSpot treats a process's first thread specially.
void start_java_main_thread(const TemplateContext& context, void* (*body)(void*), void* argument);

}  // namespace zygote
