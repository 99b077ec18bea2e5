#include "runtime/template/template.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "protocol/frame.h"
#include "protocol/image/loader.h"
#include "protocol/template/fingerprints.h"
#include "runtime/child/agent_watch.h"
#include "runtime/child/app.h"
#include "runtime/child/process_title.h"
#include "runtime/child/upkeep.h"
#include "runtime/fork/frozen/fork_server.h"
#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/image/clock_hooks.h"
#include "runtime/natives/jni/exceptions.h"
#include "runtime/template/boot.h"
#include "runtime/template/checkpoint_server.h"
#include "runtime/template/definitions.h"
#include "runtime/template/fork_point.h"
#include "runtime/template/hidden_classes.h"
#include "runtime/template/main_thread.h"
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

[[noreturn]] void restore_template(int control, Frame frame) {
  RestoreOrder order = decode_restore_order(frame.payload);
  UniqueFd file(check(fcntl(frame.descriptors.front().get(), F_DUPFD_CLOEXEC, kReservedDescriptors), "cannot open"));
  frame.descriptors.clear();
  VerifiedImage verified{Image::read(order.image, std::move(file)), std::move(order.stamps)};
  if (order.is_checkpoint) serve_checkpoint(control, std::move(verified));
  reserve_descriptors();
  restore_image(std::move(verified), std::nullopt, {.message = "the kernel refused a step of the restore\n"});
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

// A child's first thread runs this. It adjusts the JIT while the app starts, and then looks after its memory. It never
// ends, because the leader of a thread group must outlive the other threads.
[[noreturn]] void lead_child(TemplateContext& context) {
  wake_timed_waits();
  context.is_app.wait(false);
  context.tiers->follow_startup(
      [] { return count_revealed_classes() + count_given_classes() + count_loads_saved_in_agent(); });
  look_after_memory(context.memory_saver.get(), false);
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
    if (!order->descriptors.empty()) restore_template(control, *std::move(order));
    reserve_descriptors();
    TemplateSpec wanted = decode_template_spec(order->payload);
    if (wanted.fingerprint != kTemplateFingerprint)
      throw Error("the template is from another version of zygote than this daemon: restart the daemon");
    if (const auto* warm = std::get_if<WarmTemplate>(&wanted.kind); warm != nullptr && !warm->directory.empty()) {
      check(chdir(warm->directory.c_str()), "cannot change to the warm-up's directory " + warm->directory);
    }
    TemplateContext context(control, std::move(wanted));
    if (context.spec.may_be_saved) {
      turn_off_pointer_authentication();
      give_vm_movable_clock();
      // The program's own timers would take the jump to the kernel's clock for time that has passed.
      if (!context.spec.runs_application_code()) movable_clock.start_near_zero();
    }
    start_java_main_thread(context, java_main_thread, &context);
    serve_fork_point(control);
    lead_child(context);
  } catch (const std::exception& error) {
    fail_boot(control, error.what());
  }
}

}  // namespace zygote
