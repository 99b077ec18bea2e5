#include "runtime/checkpoint/checkpointed_run.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>

#include "Template_jni.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/image/binary.h"
#include "protocol/template/fingerprints.h"
#include "runtime/checkpoint/checkpoint.h"
#include "runtime/checkpoint/listener.h"
#include "runtime/checkpoint/openers.h"
#include "runtime/child/app.h"
#include "runtime/child/exit.h"
#include "runtime/child/process_title.h"
#include "runtime/image/clock_hooks.h"
#include "runtime/natives/jni/exceptions.h"
#include "runtime/template/boot.h"
#include "runtime/template/hidden_classes.h"
#include "runtime/template/main_thread.h"
#include "runtime/template/tidy_memory.h"

namespace zygote {
namespace {

[[noreturn]] void fail_start(std::string_view reason) {
  (void)std::fputs(concat("zjava: cannot start the app: ", printable(reason), '\n').c_str(), stderr);
  _exit(kClientFailureStatus);
}

// The low numbers are for what the caller of a restore passes on, so none of the app's own descriptors may get one.
void reserve_free_low_descriptors() {
  for (UniqueFd nothing; (nothing = open_file("/dev/null", O_RDONLY)).get() < kReservedDescriptors;) {
    if (const int fd = nothing.release(); fd <= STDERR_FILENO) fcntl(fd, F_SETFD, 0);
  }
}

CheckpointedRun read_run(std::string_view descriptor) {
  const UniqueFd file(parse_integer<int>(descriptor).value_or(-1));
  auto run = binary::decode<CheckpointedRun>(read_from_start(file.get()));
  if (run.spec.fingerprint != kTemplateFingerprint) throw Error("zjava is from another version of zygote");
  return run;
}

void start_app(JNIEnv* env, TemplateContext& context, Checkpointer& checkpointer) {
  const RestoredApp& app = checkpointer.run().app;
  boot_template(env, context);
  Checkpointer::install(env);
  internal::Template::prepareToFreeze(env, context.java.get(), false);
  internal::Template::watchLateProperties(env, context.java.get());
  forget_workloads(env);
  note_opened_files(context.vm.jdk());
  adapt_to_own_process(env, context, app);
  listen_for_checkpoint_requests(checkpointer);
  begin_app(env, {});
  (void)std::fputs(app.notices.c_str(), stderr);
}

void* main_thread_of_app(void* argument) {
  auto& checkpointer = *static_cast<Checkpointer*>(argument);
  TemplateContext& context = TemplateContext::instance();
  JNIEnv* env = nullptr;
  try {
    env = context.vm.create();
    start_app(env, context, checkpointer);
  } catch (const jni::PendingException&) {
    fail_start(env != nullptr ? jni::take_exception(env) : "cannot load runtime.jar");
  } catch (const std::exception& error) {
    fail_start(error.what());
  }
  run_main(env, context, checkpointer.run().app.program);
}

}  // namespace

void run_until_checkpoint(std::string_view descriptor) {
  try {
    prctl(PR_SET_NAME, "java");
    prepare_process_title();
    Checkpointer checkpointer(read_run(descriptor));
    reserve_free_low_descriptors();
    TemplateContext context(-1, checkpointer.run().spec);
    turn_off_pointer_authentication();
    give_vm_movable_clock();
    start_java_main_thread(context, main_thread_of_app, &checkpointer);
    context.is_app.wait(false);
    context.tiers->follow_startup(count_revealed_classes, checkpointer.first_request());
    checkpointer.serve();
  } catch (const std::exception& error) {
    fail_start(error.what());
  }
}

}  // namespace zygote
