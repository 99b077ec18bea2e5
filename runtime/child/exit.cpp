#include "runtime/child/exit.h"

#include <link.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "MappedFiles_jni.h"
#include "ShutdownHooks_jni.h"
#include "base/files.h"
#include "base/jdk/vm_options.h"
#include "base/paths.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "protocol/image/call_log.h"
#include "runtime/child/child_process.h"
#include "runtime/child/prefault.h"
#include "runtime/child/profile_recording.h"
#include "runtime/template/exit_trap.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

std::atomic<bool> records_profile = false;
// These are never freed, so that exit() cannot destroy them while another thread uses them.
const AppDuties* duties_of_app = nullptr;
const ProfileRecording* recording = nullptr;
bool start_allows_fast_exit = false;
size_t libraries_of_runtime = 0;
thread_local std::optional<int> status_of_main;

// Returns whether the library is one of the JDK's that do nothing visible at exit. The name must be checked as well as
// the folder, because an image made by jlink keeps the program's libraries beside the JDK's.
bool is_quiet_library_of_jdk(std::string_view path) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"libextnet.so", "libinstrument.so", "libjaas.so", "libjava.so", "libjimage.so", "libjli.so", "libjsvml.so",
       "libjvm.so", "libmanagement.so", "libmanagement_ext.so", "libnet.so", "libnio.so", "libprefs.so", "librmi.so",
       "libsimdsort.so", "libsleef.so", "libverify.so", "libzip.so"});
  return TemplateContext::instance().vm.jdk().contains(path) && std::ranges::count(kNames, file_name(path)) > 0;
}

size_t count_other_libraries() {
  size_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* total) {
        if (!is_quiet_library_of_jdk(library->dlpi_name)) ++*static_cast<size_t*>(total);
        return 0;
      },
      &count);
  return count;
}

// The options come from the JVM's own list, because jlink can build further options into an image. The two prefixes
// below are those of options that the template adds itself.
bool are_options_harmless(const TemplateContext& context) {
  return std::ranges::all_of(context.structs.vm_options(), [](std::string_view option) {
    return option.starts_with("-XX:CompileCommand=") || option.starts_with("-Xbootclasspath/a:") ||
           is_harmless_vm_option(option);
  });
}

// Calls a Java predicate, and returns false if it throws. It can throw if the app has filled the heap or installed a
// security manager.
bool ask_java(JNIEnv* env, auto question) {
  try {
    return question(env);
  } catch (const jni::PendingException&) {
    env->ExceptionClear();
    return false;
  }
}

// After the shutdown hooks, HotSpot stops its own threads, prints the reports that its options asked for, notifies
// agents, removes the attach socket, and runs the exit handlers of native libraries. For most apps only the first step
// has anything to do. It takes from one to hundreds of milliseconds, and is not needed if the process just exits.
bool can_skip_vm_shutdown(JNIEnv* env) {
  return start_allows_fast_exit && count_other_libraries() == libraries_of_runtime &&
         ::access(concat("/tmp/.java_pid", getpid()).c_str(), F_OK) != 0 &&
         ask_java(env, internal::ShutdownHooks::hasNoNativeExitWork);
}

// When a process exits, the kernel frees its memory before it closes its files and notifies its parent. That takes
// longer than a small app runs. But the kernel frees memory only when its last user exits, so this starts a helper
// process that shares the app's memory and exits just after the app. The daemon or init reaps it.
void defer_freeing_memory() {
  block_all_signals();
  // The helper inherits this thread's descriptors and working directory, and must not keep them in use after the app
  // has gone. So this thread first drops them. It unshares them to do so, and the app's other threads keep theirs.
  if (close_range(0, ~0U, CLOSE_RANGE_UNSHARE) < 0 || unshare(CLONE_FS) < 0 || chdir("/") < 0) return;
  static pollfd app_exit{.events = POLLIN};
  app_exit.fd = static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0));
  if (app_exit.fd < 0) return;
  const auto outlive_app = [](void* /*argument*/) {
    syscall(SYS_ppoll, &app_exit, 1, nullptr, nullptr, 0);
    // The helper waits a little longer, so that the daemon and the client have the CPUs while they pass on the status.
    const timespec pause{.tv_nsec = 2'000'000};
    return static_cast<int>(syscall(SYS_nanosleep, &pause, nullptr));
  };
  alignas(16) static std::array<char, 2048> stack;
  const int parent = duties_of_app->memory_keeper == MemoryKeeper::kChildOfDaemon ? CLONE_PARENT : 0;
  clone(outlive_app, stack.data() + stack.size(), CLONE_VM | parent | SIGCHLD, nullptr);
}

// Exits the process at once if HotSpot's shutdown can be skipped. Otherwise it returns, and the caller must shut the
// JVM down in full.
void end_app(JNIEnv* env, int status) {
  if (!TemplateContext::instance().is_app) return;
  shield_subprocesses_from_sighup();
  record_working_set();
  if (records_profile.exchange(false)) recording->finish(env, duties_of_app->profile);
  note_end_of_run();
  if (!can_skip_vm_shutdown(env)) return;
  const bool may_keep_memory =
      duties_of_app->memory_keeper != MemoryKeeper::kNone && ask_java(env, internal::MappedFiles::areAbsent);
  fcloseall();  // This flushes the C streams as exit() does, without waiting for their locks.
  if (may_keep_memory) defer_freeing_memory();
  _exit(status);
}

}  // namespace

void note_loaded_libraries() {
  // A library in /etc/ld.so.preload is loaded by now, so it would be counted as one of the runtime's own. It may have
  // exit handlers, so no app skips HotSpot's shutdown if that file names a library.
  start_allows_fast_exit = are_options_harmless(TemplateContext::instance()) &&
                           trim(try_read_file("/etc/ld.so.preload").value_or("")).empty();
  libraries_of_runtime = count_other_libraries();
}

void begin_app(JNIEnv* env, AppDuties duties) {
  duties_of_app = new AppDuties(std::move(duties));
  records_profile = !duties_of_app->profile.empty();
  if (records_profile) recording = new ProfileRecording(env, duties_of_app->records_loaders);
  TemplateContext::instance().is_app = true;
  TemplateContext::instance().is_app.notify_one();
}

void end_after_main(JNIEnv* env, int status) {
  if (status == 0 && ask_java(env, internal::ShutdownHooks::isNothingLeftToDo)) end_app(env, status);
  JavaVM* const vm = TemplateContext::instance().vm.get();
  vm->DetachCurrentThread();  // This gives a pending exception to the thread's uncaught exception handler.
  status_of_main = status;
  vm->DestroyJavaVM();  // This waits for the non-daemon threads, and then runs the shutdown hooks on this thread.
  std::exit(status);
}

void after_shutdown_hooks(JNIEnv* env) {
  if (status_of_main) end_app(env, *status_of_main);
}

void JNICALL before_halt(JNIEnv* env, jclass /*shutdown*/) {
  jni::guard(env, [env] {
    ExitTrap::spring_if_set(env);
    TemplateContext::instance().vm.before_halt();
  });
}

void JNICALL halt(JNIEnv* env, jclass /*shutdown*/, jint status) {
  jni::guard(env, [env, status] {
    end_app(env, status);
    TemplateContext::instance().vm.halt(status);
  });
}

}  // namespace zygote
