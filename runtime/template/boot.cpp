#include "runtime/template/boot.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "PropertyTrace_jni.h"
#include "Template_jni.h"
#include "WarmUp_jni.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/profile.h"
#include "runtime/child/exit.h"
#include "runtime/child/main_method.h"
#include "runtime/hotspot/vm_clock.h"
#include "runtime/hotspot/vm_threads.h"
#include "runtime/image/file_reads.h"
#include "runtime/natives/lifecycle.h"
#include "runtime/natives/table.h"
#include "runtime/template/exit_trap.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/observer.h"
#include "runtime/template/profile_loading.h"
#include "runtime/template/silence.h"
#include "runtime/template/tidy_memory.h"

namespace zygote {
namespace {

using internal::Template;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Returns the lines with which the JDK has warned, before any other output, of a use of sun.misc.Unsafe or the like.
std::string leading_warnings(std::string_view errors) {
  size_t end = 0;
  for (std::string_view rest = errors; rest.starts_with("WARNING: ") || (end > 0 && rest.starts_with('\n'));) {
    const size_t newline = rest.find('\n');
    if (newline == std::string_view::npos) break;
    end += newline + 1;
    rest = errors.substr(end);
  }
  return std::string(errors.substr(0, end));
}

jni::LocalRef<jstring> installed_path(JNIEnv* env, std::string_view relative_path) {
  return platform_string(env, installed_file(relative_path));
}

// Runs one round of a warm-up. The first round starts with nothing initialized or compiled, and every app is spared
// most of that work. So its CPU time is used to estimate what the warm-up saves.
template <class Round>
void run_round(JNIEnv* env, StartupTiers& tiers, uint32_t number, const Round& round) {
  if (number == 1) {
    forget_workloads(env);
    tiers.release_for_warm_up();
  }
  const StartupTiers::Duration start = thread_cpu_time();
  round();
  if (number == 0) tiers.note_warm_up((thread_cpu_time() - start) / 2);
}

jint preload(JNIEnv* env, TemplateContext& context) {
  const TemplateSpec& spec = context.spec;
  if (spec.preload.empty() && !spec.is<WarmTemplate>()) return 0;
  const std::vector<std::string> classes =
      spec.preload.empty() ? std::vector<std::string>() : read_class_list(spec.preload);
  if (!classes.empty()) context.report_progress(concat("initializing the ", classes.size(), " classes to preload"));
  return Template::preload(env, context.java.get(), jni::to_java_strings(env, classes).get(),
                           spec.is<StandInTemplate>());
}

// Returns the exception that main threw, or null. The exception by which ExitTrap unwinds System.exit does not count.
jni::LocalRef<jthrowable> run_warm_up_round(JNIEnv* env, TemplateContext& context, const Program& program, int errors) {
  const ExitTrap trap;
  std::optional<MainMethod> main;
  try {
    main.emplace(env, context.vm, program);
    const Silence silence(errors);
    main->call();
  } catch (const jni::PendingException&) {
    jni::LocalRef<jthrowable> thrown(env, env->ExceptionOccurred());
    env->ExceptionClear();
    if (!ExitTrap::was_sprung()) return thrown;
    if (!main) throw Error(concat("cannot run the warm-up class ", printable(program.target)));
  }
  if (ExitTrap::was_sprung_by_another_thread()) {
    throw Error("the warm-up calls System.exit from a thread other than main, which leaves the rest of it running");
  }
  return {};
}

void warm_up(JNIEnv* env, TemplateContext& context, const WarmTemplate& warm, std::optional<Observer>& observer) {
  constexpr uint32_t kDefaultRounds = 300;
  // WarmUp.java needs a second round to see which shutdown hooks main adds on every run.
  constexpr uint32_t kFewestRounds = 2;
  const Program program = warm.program();
  const uint32_t rounds = std::max(warm.rounds.value_or(kDefaultRounds), kFewestRounds);
  const Clock::time_point deadline = warm.rounds ? Clock::time_point::max() : Clock::now() + 10s;
  const jni::LocalRef<> state = internal::WarmUp::construct(env);
  Clock::time_point next_report;
  bool is_last = false;
  for (uint32_t round = 0; !is_last; ++round) {
    is_last = round + 1 >= (Clock::now() < deadline ? rounds : kFewestRounds);
    // The template's last full collection comes before the last round. Otherwise each app would patch, and so copy,
    // every page of compiled code that it calls.
    if (is_last && context.vm.jdk().traits().patches_code_after_collection) {
      wait_until_settled();
      collect_garbage(env);
      context.must_avoid_full_collection = true;
    }
    if (Clock::now() >= next_report) {
      context.report_progress(concat("warming up: round ", round + 1, " of at most ", rounds));
      next_report = Clock::now() + 2s;
    }
    const UniqueFd errors = memory_file("errors");
    run_round(env, *context.tiers, round, [&] {
      const jni::LocalRef<jthrowable> thrown = run_warm_up_round(env, context, program, errors.get());
      internal::WarmUp::afterRound(env, state.get(), thrown.get());
    });
    // The JDK gives each warning only once in a JVM. If the second round has some too, they are the program's own.
    const std::string warnings = leading_warnings(read_from_start(errors.get()));
    if (round == 0) context.warnings_of_warm_up = warnings;
    if (round == 1 && !warnings.empty()) context.warnings_of_warm_up.clear();
    if (observer) observer->after_round(round);
  }
  context.tiers->hold();
}

void run_once(JNIEnv* env, TemplateContext& context, const StartedTemplate& started) {
  const jni::LocalRef<> state = internal::WarmUp::construct(env);
  const Program program = program_from(LaunchMode::kClass, started.command);
  internal::WarmUp::afterRound(env, state.get(),
                               run_warm_up_round(env, context, program, memory_file("errors").get()).get());
}

// Runs the native libraries, the preload list and the warm-up. Returns how many classes it has initialized.
jint run_application_code(JNIEnv* env, TemplateContext& context) {
  const TemplateSpec& spec = context.spec;
  const bool notes_reads = (spec.may_be_saved && spec.runs_application_code()) || spec.observes_application_code();
  if (notes_reads) note_file_reads(context.vm.jdk());
  for (const std::string& library : spec.native_libraries) {
    if (notes_reads) note_file_reads_of(library);
    Template::loadLibrary(env, context.java.get(), platform_string(env, library).get());
  }
  std::optional<Observer> observer;
  if (spec.observes_application_code()) observer.emplace(env, spec);
  const jint initialized = preload(env, context);
  if (const auto* warm = std::get_if<WarmTemplate>(&spec.kind)) warm_up(env, context, *warm, observer);
  if (const auto* started = std::get_if<StartedTemplate>(&spec.kind)) run_once(env, context, *started);
  if (observer) context.warmth = observer->finish();
  return initialized;
}

void warm_javac(JNIEnv* env, TemplateContext& context, const JavacTemplate& javac) {
  constexpr uint32_t kMostRounds = 600;
  context.report_progress("warming up javac");
  const jni::LocalRef<jstring> samples = installed_path(env, "lib/zygote/javac-samples");
  const jni::LocalRef<jstring> output = platform_string(env, javac.scratch_folder);
  const Clock::time_point deadline = Clock::now() + 20s;
  for (uint32_t round = 0; round < kMostRounds && Clock::now() < deadline; ++round) {
    run_round(env, *context.tiers, round, [&] {
      Template::warmJavac(env, context.java.get(), static_cast<jint>(round), samples.get(), output.get());
    });
  }
  context.tiers->hold();
}

// Runs our own workload, so that the JIT compiles common code of the JDK. That takes time, which only a large program
// repays. A template that learns its profile starts with no classes in it, so it boots quickly. The daemon replaces it
// in the background once the profile has grown.
void warm_jdk(JNIEnv* env, TemplateContext& context, jint profile_classes) {
  constexpr jint kClassesOfSmallProgram = 600;
  constexpr jint kMostRounds = 250;
  const TemplateSpec& spec = context.spec;
  const auto* javac = std::get_if<JavacTemplate>(&spec.kind);
  const bool is_large = profile_classes > kClassesOfSmallProgram;
  // If children inherited the profiling data of our workload, C2 would optimize the JDK for that workload, and a long
  // run would be slower than under java.
  const bool compiles = is_large && javac == nullptr && !context.tiers->children_inherit_profiling_data();
  if (compiles) context.report_progress("warming up the JDK");
  // Compiled code also costs each child memory, so the number of rounds grows with the size of the program.
  const jint rounds = compiles ? std::min(1 + (profile_classes - kClassesOfSmallProgram) / 10, kMostRounds) : 1;
  Template::warmJdk(env, context.java.get(), rounds, installed_path(env, "lib/zygote/runtime.jar").get());
  if (javac != nullptr && (is_large || !spec.learns())) warm_javac(env, context, *javac);
}

}  // namespace

void boot_template(JNIEnv* env, TemplateContext& context) {
  const TemplateSpec& spec = context.spec;
  const bool has_warm_up = spec.is<WarmTemplate>();
  // So far this thread has only created the JVM, so its CPU time is the time of the JVM's boot.
  context.tiers.emplace(spec.vm_options, thread_cpu_time());
  internal::PropertyTrace::start(env);
  // The JVM has started, so it no longer acts on a variable such as JAVA_TOOL_OPTIONS.
  if (has_warm_up) set_variables(std::get<WarmTemplate>(spec.kind).environment);
  context.threads_of_new_vm = other_thread_ids();
  prepare_app_clock();
  register_jni_procs(env, runtime_natives());
  if (spec.platform) register_jni_procs(env, platform_natives());
  context.java = {env, Template::construct(env, jni::to_java_strings(env, spec.class_path, platform_string).get(),
                                           installed_path(env, "lib/zygote/boot-classes.jar").get())
                           .get()};
  context.white_box.emplace(env, Template::defineWhiteBox(env, context.java.get()).get());
  context.safepoints = Safepoints::create(env, *context.white_box);
  if (context.safepoints) {
    context.memory_saver =
        MemorySaver::create(env, *context.white_box, *context.safepoints, Template::systemThreadGroup(env).get());
  }

  ProfileContents profile = choose_from_profile(context);
  const jint loaded = load_profile(env, context, profile);
  // A warm-up gets just the code compiled that its program needs. Warming up the JDK as well would only add memory,
  // which each child would copy in a full garbage collection.
  if (!has_warm_up) warm_jdk(env, context, loaded);
  if (!has_warm_up && loaded > 0) compile_profile(env, context, std::exchange(profile, {}));
  Template::hideBootEffects(env, context.java.get());
  if (spec.runs_application_code()) Template::watchLateProperties(env, context.java.get());
  note_loaded_libraries();
  if (spec.platform) announce_template(env);
  const jint initialized = run_application_code(env, context);
  context.preloaded_classes = static_cast<uint64_t>(loaded) + static_cast<uint64_t>(initialized);
}

}  // namespace zygote
