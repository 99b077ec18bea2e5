#include "runtime/template/fork_point.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <semaphore>

#include "Counters_jni.h"
#include "Template_jni.h"
#include "protocol/image/loader.h"
#include "runtime/child/app.h"
#include "runtime/fork/audit.h"
#include "runtime/fork/frozen/fork_server.h"
#include "runtime/fork/survey.h"
#include "runtime/hotspot/collection_triggers.h"
#include "runtime/hotspot/vm_threads.h"
#include "runtime/image/file_reads.h"
#include "runtime/image/late_threads.h"
#include "runtime/image/opened_jars.h"
#include "runtime/natives/lifecycle.h"
#include "runtime/template/system_inputs.h"
#include "runtime/template/tidy_memory.h"

namespace zygote {
namespace {

// What the Java thread in fork_point() and the first thread in serve_fork_point() pass to each other.
struct Rendezvous {
  std::binary_semaphore may_freeze{0};
  std::string done_frame;
  ProcessSurvey::VmThreads vm_threads;
  pid_t main_thread = 0;

  std::binary_semaphore has_thawed{0};
  Thaw thaw;
  RestoredState restored;
};

// This is never destroyed, because an app may call exit() on any thread.
Rendezvous& rendezvous() {
  static auto* const instance = new Rendezvous;
  return *instance;
}

void compile_the_way_to_main(JNIEnv* env, TemplateContext& context) {
  constexpr int kRoundsToCompile = 300;  // C1 compiles a method after 200 calls, which it counts in steps of 128
  const jni::LocalRef<> counters = internal::Counters::construct(env);
  for (int round = 0; round < kRoundsToCompile; ++round) {
    internal::Template::afterFork(env, context.java.get());
    rehearse_app(env, context, "/dev/null");
  }
  internal::Counters::restore(env, counters.get());
}

// Returns the names of the threads that remain. To end some of the others, it may make a full collection.
std::vector<std::string> quiet_java_threads(JNIEnv* env, const TemplateContext& context) {
  const SteadyHeapSize steady;
  return jni::to_strings(
      env, internal::Template::prepareToFreeze(env, context.java.get(), context.must_avoid_full_collection).get());
}

// Does once, in the template, the work that every child would otherwise repeat.
void prepare_for_children(JNIEnv* env, TemplateContext& context) {
  if (context.spec.is<WarmTemplate>()) {
    rehearse_app(env, context, "/dev/null");
  } else {
    compile_the_way_to_main(env, context);
  }
  // The rehearsals set system properties, which must not be taken for changes by the program. So the template begins to
  // watch properties only now, unless it had to begin earlier because it runs some of the program's code.
  if (!context.spec.runs_application_code()) internal::Template::watchLateProperties(env, context.java.get());
  if (!context.tiers->has_warmed_up()) forget_workloads(env);
  tidy_memory(env, context.must_avoid_full_collection ? FullCollection::kAvoided : FullCollection::kAllowed);
  restart_collection_triggers();
}

BootDone describe_template(TemplateContext& context, std::vector<FileStamp> files_read) {
  for (const std::string& file : files_in_use(context.spec, context.vm.jdk())) context.watch_file(file);
  BootDone done{.preloaded_classes = context.preloaded_classes,
                .warmth = context.warmth,
                .files_read = std::move(files_read),
                .mappable_blocks = find_mappable_blocks(context.vm.jdk())};
  for (const auto& [path, stamp] : context.inputs) done.inputs.push_back(stamp);
  return done;
}

// Returns in each child, and in each app that is restored from an image.
Thaw freeze(JNIEnv* env, const BootDone& done) {
  Rendezvous& meeting = rendezvous();
  meeting.vm_threads = find_vm_threads(env);
  meeting.done_frame = boot_frame(done);
  meeting.may_freeze.release();
  meeting.has_thawed.acquire();
  if (meeting.thaw.handover != nullptr) meeting.restored = decode_restored_state(meeting.thaw.handover->payload);
  return meeting.thaw;
}

}  // namespace

Program fork_point(JNIEnv* env, TemplateContext& context) {
  if (context.spec.platform) run_before_freeze_hooks(env);
  const std::vector<std::string> java_threads = quiet_java_threads(env, context);
  std::vector<FileStamp> files_read = take_file_reads(context.spec.vm_options);
  if (context.spec.profile && !context.spec.runs_application_code()) note_opened_jars(context.vm.jdk());
  prepare_for_children(env, context);
  audit_native_threads(context.threads_of_new_vm, java_threads);
  audit_process(std::array{context.control});

  if (context.spec.may_be_saved && !context.spec.runs_application_code()) {
    watch_for_need_of_threads();
    rendezvous().main_thread = gettid();
  }
  const Thaw thaw = freeze(env, describe_template(context, std::move(files_read)));

  context.update_stamps(rendezvous().restored.new_stamps);
  const std::optional<RestoredApp>& app = rendezvous().restored.app;
  return app ? become_restored_app(env, context, *thaw.handover, *app) : become_app(env, context, thaw.socket);
}

void serve_fork_point(int control) {
  Rendezvous& meeting = rendezvous();
  meeting.may_freeze.acquire();
  ProcessSurvey survey = survey_process();
  survey.vm_threads = meeting.vm_threads;
  survey.main_thread = meeting.main_thread;
  // Frozen code cannot allocate, so we make every message that it may need beforehand.
  const std::string stuck_thread =
      boot_frame(BootFailed{"a thread would not stop for the freeze: it blocks all signals"});
  const std::string loader_lock =
      boot_frame(BootFailed{"a thread never left dlopen(), whose lock no child could release"});
  const std::string owned_mutex = boot_frame(
      BootFailed{"native code holds a recursive mutex, which no child could release; unlock it before returning"});

  meeting.thaw = freeze_and_serve(control, survey, {meeting.done_frame, stuck_thread, loader_lock, owned_mutex},
                                  std::chrono::seconds(10));
  prctl(PR_SET_NAME, "java");
  if (!meeting.thaw.has_late_threads) return meeting.has_thawed.release();

  // A run with no working set is slow, and records one. A short program's should not have the other threads' pages.
  const std::chrono::milliseconds longest_delay(meeting.thaw.handover->working_set.empty() ? 25 : 5);
  expect_late_threads();
  meeting.has_thawed.release();
  revive_late_threads(longest_delay);
}

}  // namespace zygote
