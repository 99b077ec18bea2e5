#include "runtime/template/template.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "protocol/frame.h"
#include "protocol/image/loader.h"
#include "protocol/template/fingerprints.h"
#include "runtime/child/app.h"
#include "runtime/child/process_title.h"
#include "runtime/fork/frozen/fork_server.h"
#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/image/clock_hooks.h"
#include "runtime/natives/jni/exceptions.h"
#include "runtime/template/boot.h"
#include "runtime/template/fork_point.h"
#include "runtime/template/hidden_classes.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

[[noreturn]] void fail_boot(int control, std::string message) {
  send_or_exit(control, boot_frame(BootFailed{std::move(message)}));
  _exit(1);
}

// Fills standard input and the free descriptor numbers below kReservedDescriptors with /dev/null. The JVM's own files
// then get higher numbers, and a child can put its request's descriptors on the low ones.
void reserve_descriptors() {
  const int nothing = open_file("/dev/null", O_RDONLY).release();
  check(dup2(nothing, STDIN_FILENO), "cannot replace standard input");
  for (int fd = nothing + 1; fd < kReservedDescriptors; ++fd)
    check(dup3(nothing, fd, O_CLOEXEC), "cannot reserve descriptors");
}

[[noreturn]] void restore_template(Frame frame) {
  RestoreOrder order = decode_restore_order(frame.payload);
  UniqueFd file(check(fcntl(frame.descriptors.front().get(), F_DUPFD_CLOEXEC, kReservedDescriptors), "cannot open"));
  frame.descriptors.clear();
  reserve_descriptors();
  restore_image({Image::read(order.image, std::move(file)), std::move(order.stamps)}, std::nullopt,
                {.message = "the kernel refused a step of the restore\n"});
}

// On aarch64, functions may sign their return addresses with a key that each exec() replaces, so a saved thread could
// not return in a restored process. Functions that have signed theirs already cannot return once this is off. So the
// system call is inlined into run_template(), which never returns.
[[gnu::always_inline]] inline void turn_off_pointer_authentication() {
#if defined(__aarch64__)
  constexpr int kAllKeys = PR_PAC_APIAKEY | PR_PAC_APIBKEY | PR_PAC_APDAKEY | PR_PAC_APDBKEY;
  asm volatile("mov x8, %0; mov x0, %1; mov x1, %2; mov x2, #0; mov x3, #0; mov x4, #0; svc #0"
               :
               : "i"(SYS_prctl), "i"(PR_PAC_SET_ENABLED_KEYS), "i"(kAllKeys)
               : "x0", "x1", "x2", "x3", "x4", "x8", "memory");
#endif
}

void* java_main_thread(void* argument) {
  auto& context = *static_cast<TemplateContext*>(argument);
  prctl(PR_SET_NAME, "java");
  JNIEnv* env = nullptr;
  Program program;
  try {
    env = context.vm.create();
    boot_template(env, context);
    program = fork_point(env, context);
  } catch (const jni::PendingException&) {
    fail_boot(context.control, env != nullptr ? jni::take_exception(env) : "cannot load runtime.jar");
  } catch (const std::exception& error) {
    fail_boot(context.control, error.what());
  }
  run_main(env, context, program);
}

// Like the java launcher, we run Java on a new thread, because HotSpot treats a process's first thread specially.
void start_java_main_thread(TemplateContext& context) {
  pthread_attr_t attributes{};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, context.vm.main_stack_size());
  pthread_attr_setguardsize(&attributes, 0);  // The JVM makes its own guard pages.
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, java_main_thread, &context);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw SystemError("cannot start the VM's main thread", error);
}

// A child's first thread runs this. It adjusts the JIT while the app starts, and then sleeps for ever, because the
// leader of a thread group must outlive the other threads.
[[noreturn]] void lead_child(TemplateContext& context) {
  wake_timed_waits();
  context.is_app.wait(false);
  context.tiers->follow_startup(count_revealed_classes);
  for (;;) pause();
}

}  // namespace

void run_template() {
  int control = STDIN_FILENO;
  try {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prepare_process_title();
    std::optional<Frame> order = FrameReader().read(STDIN_FILENO);
    if (!order) _exit(1);
    control = check(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kReservedDescriptors), "the limit on open files is too low");
    if (!order->descriptors.empty()) restore_template(*std::move(order));
    reserve_descriptors();
    TemplateSpec wanted = decode_template_spec(order->payload);
    if (wanted.fingerprint != kTemplateFingerprint)
      throw Error("the template is from another version of zygote than this daemon: restart the daemon");
    TemplateContext context(control, std::move(wanted));
    if (context.spec.may_be_saved) {
      turn_off_pointer_authentication();
      give_vm_movable_clock();
      // The program's own timers would take the jump to the kernel's clock for time that has passed.
      if (!context.spec.runs_application_code()) movable_clock.start_near_zero();
    }
    start_java_main_thread(context);
    serve_fork_point(control);
    lead_child(context);
  } catch (const std::exception& error) {
    fail_boot(control, error.what());
  }
}

}  // namespace zygote
