#include "runtime/child/process_info.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "ProcessInfo_jni.h"
#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "runtime/child/own_executable.h"
#include "runtime/child/process_title.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

// Apps must agree on each other's start times, because a lock file may identify its owner by pid and start time. So
// each app maps an empty memfd whose name contains its start time. Other apps read that name in /proc/PID/maps.
constexpr std::string_view kStartMark = "app started at tick ";

struct OwnRun {
  std::optional<uint64_t> start_tick;  // since the machine's boot; unset if /proc/PID/stat has the true value
  std::vector<std::string> command_line;
  bool is_in_proc = false;  // whether /proc/self/cmdline has the whole command line
};

const OwnRun* own_run = nullptr;  // This is never freed, so that exit() cannot destroy it while another thread uses it.

uint64_t ticks_per_second() { return static_cast<uint64_t>(sysconf(_SC_CLK_TCK)); }

uint64_t current_tick() {
  constexpr uint64_t kNanosPerSecond = 1'000'000'000;
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return static_cast<uint64_t>(now.tv_sec) * ticks_per_second() +
         static_cast<uint64_t>(now.tv_nsec) * ticks_per_second() / kNanosPerSecond;
}

void publish_start(uint64_t tick) {
  const UniqueFd mark(memfd_create(concat(kStartMark, tick).c_str(), MFD_CLOEXEC));
  if (mark) (void)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, mark.get(), 0);
}

std::optional<uint64_t> start_tick_of_app(pid_t pid) {
  if (pid == getpid()) return own_run != nullptr ? own_run->start_tick : std::nullopt;
  if (!runs_template_program(pid)) return std::nullopt;
  const std::string mappings = try_read_file(concat("/proc/", pid, "/maps")).value_or("");
  const size_t mark = mappings.find(kStartMark);
  return mark != std::string::npos ? find_number(std::string_view(mappings).substr(mark), kStartMark) : std::nullopt;
}

// Returns the milliseconds between an app's fork and its start as an app, or 0 if the process is not an app.
jlong time_spent_as_spare(jlong pid) {
  const std::optional<uint64_t> start = start_tick_of_app(static_cast<pid_t>(pid));
  const std::optional<ProcessStat> stat = start ? ProcessStat::read(concat("/proc/", pid)) : std::nullopt;
  if (!start || !stat) return 0;
  const uint64_t forked = (*stat)[ProcessStat::Field::kStartTime];
  return static_cast<jlong>((std::max(*start, forked) - forked) * 1000 / ticks_per_second());
}

// The JDK's start times are milliseconds, with 0 for unknown and -1 for a process that is gone.
jlong shown_start(jlong pid, jlong kernel_start) {
  return kernel_start > 0 ? kernel_start + time_spent_as_spare(pid) : kernel_start;
}
jlong kernel_start(jlong pid, jlong shown_start) {
  return shown_start > 0 ? shown_start - time_spent_as_spare(pid) : shown_start;
}

// Makes up a java command line that would run the same program. zjava sends its real command line with the request, but
// other clients may have none.
std::vector<std::string> equivalent_command_line(const TemplateContext& context, const Program& program) {
  std::vector<std::string> words{context.vm.jdk().java()};
  const auto add = [&words](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(program.shown_vm_options.value_or(context.spec.vm_options));
  for (const std::string& property : program.properties) words.push_back("-D" + property);
  if (const std::string class_path = context.class_path_of(program); program.mode == LaunchMode::kJar) {
    add({"-jar"});
  } else if (!class_path.empty()) {
    add({"-cp", class_path});
  }
  if (program.mode == LaunchMode::kModule) add({"-m"});
  add({program.target});
  add(program.arguments);
  return words;
}

// These are the original native methods from libjava. Our replacements call them.
struct JdkProcessNatives {
  jlong (*is_alive)(JNIEnv*, jclass, jlong);
  jlong (*parent)(JNIEnv*, jclass, jlong, jlong);
  jboolean (*destroy)(JNIEnv*, jclass, jlong, jlong, jboolean);
  jint (*list)(JNIEnv*, jclass, jlong, jlongArray, jlongArray, jlongArray);
  void (*info)(JNIEnv*, jobject, jlong);
} of_jdk;

jlong JNICALL process_is_alive(JNIEnv* env, jclass type, jlong pid) {
  return jni::guard(env, [&] { return shown_start(pid, of_jdk.is_alive(env, type, pid)); });
}

jlong JNICALL process_parent(JNIEnv* env, jclass type, jlong pid, jlong start) {
  return jni::guard(env, [&] { return of_jdk.parent(env, type, pid, kernel_start(pid, start)); });
}

jboolean JNICALL process_destroy(JNIEnv* env, jclass type, jlong pid, jlong start, jboolean forcibly) {
  return jni::guard(env, [&] { return of_jdk.destroy(env, type, pid, kernel_start(pid, start), forcibly); });
}

// If the arrays are too short, the JDK's function returns a count larger than their length, and the Java caller tries
// again with longer ones.
jint JNICALL process_list(JNIEnv* env, jclass type, jlong parent, jlongArray pids, jlongArray parents,
                          jlongArray starts) {
  return jni::guard(env, [&] {
    const jint count = of_jdk.list(env, type, parent, pids, parents, starts);
    jni::throw_if_pending(env);
    if (starts == nullptr || count > env->GetArrayLength(starts)) return count;
    for (jint index = 0; index < count; ++index) {
      jlong pid = 0;
      jlong start = 0;
      env->GetLongArrayRegion(pids, index, 1, &pid);
      env->GetLongArrayRegion(starts, index, 1, &start);
      start = shown_start(pid, start);
      env->SetLongArrayRegion(starts, index, 1, &start);
    }
    return count;
  });
}

void JNICALL process_info(JNIEnv* env, jobject info, jlong pid) {
  jni::guard(env, [&] {
    of_jdk.info(env, info, pid);
    jni::throw_if_pending(env);
    const jni::LocalRef<jclass> type(env, env->GetObjectClass(info));
    const auto field = [&](const char* name, const char* descriptor) {
      jfieldID id = env->GetFieldID(type.get(), name, descriptor);
      jni::throw_if_pending(env);
      return id;
    };
    jfieldID start = field("startTime", "J");
    env->SetLongField(info, start, shown_start(pid, env->GetLongField(info, start)));

    const bool is_own_app = pid == getpid() && own_run != nullptr;
    const std::optional<Jdk> jdk = jdk_of_template(static_cast<pid_t>(pid));
    if (!is_own_app && !jdk) return;
    const std::string command = is_own_app ? own_run->command_line.front() : jdk->java();
    env->SetObjectField(info, field("command", "Ljava/lang/String;"), platform_string(env, command).get());
    if (!is_own_app || own_run->is_in_proc) return;
    env->SetObjectField(info, field("arguments", "[Ljava/lang/String;"),
                        jni::to_java_strings(env, std::span(own_run->command_line).subspan(1), platform_string).get());
  });
}

// Replaces a native method of ProcessHandleImpl, and stores the JDK's own function in `original`.
template <class Function>
void replace_native(JNIEnv* env, jclass type, const std::string& symbol, const char* descriptor, Function* replacement,
                    Function*& original) {
  static void* const library =
      dlopen((TemplateContext::instance().vm.jdk().home + "/lib/libjava.so").c_str(), RTLD_LAZY);
  original = reinterpret_cast<Function*>(dlsym(library, concat("Java_java_lang_ProcessHandleImpl_", symbol).c_str()));
  if (original == nullptr) throw Error(concat("this JDK cannot be forked: its ProcessHandleImpl has no ", symbol));
  const std::string name = split(symbol, '_').back();
  const JNINativeMethod method = jni::native_method(name.c_str(), descriptor, replacement);
  env->RegisterNatives(type, &method, 1);
  jni::throw_if_pending(env);
}

}  // namespace

void internal::ProcessInfo::intercept(JNIEnv* env, jclass handle, jclass info) {
  replace_native(env, handle, "isAlive0", "(J)J", process_is_alive, of_jdk.is_alive);
  replace_native(env, handle, "parent0", "(JJ)J", process_parent, of_jdk.parent);
  replace_native(env, handle, "destroy0", "(JJZ)Z", process_destroy, of_jdk.destroy);
  replace_native(env, handle, "getProcessPids0", "(J[J[J[J)I", process_list, of_jdk.list);
  replace_native(env, info, "00024Info_info0", "(J)V", process_info, of_jdk.info);
}

RegJNIRec process_info_natives() { return REG_JNI(register_zygote_internal_ProcessInfo); }

void begin_process_info(const Program& program, ProcessStart start) {
  const bool is_given = !program.shown_command_line.empty();
  own_run = new OwnRun{.start_tick = start == ProcessStart::kWithRequest ? std::optional(current_tick()) : std::nullopt,
                       .command_line = is_given ? program.shown_command_line
                                                : equivalent_command_line(TemplateContext::instance(), program),
                       .is_in_proc = is_given && has_own_process_title()};
  if (own_run->start_tick) publish_start(*own_run->start_tick);
}

}  // namespace zygote
