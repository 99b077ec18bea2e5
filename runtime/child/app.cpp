#include "runtime/child/app.h"

#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>

#include "AppliedRequest_jni.h"
#include "MappedFiles_jni.h"
#include "ShutdownHooks_jni.h"
#include "Template_jni.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"
#include "protocol/frame.h"
#include "protocol/log_wire.h"
#include "protocol/template/child_report.h"
#include "protocol/template/working_set.h"
#include "runtime/child/child_process.h"
#include "runtime/child/exit.h"
#include "runtime/child/heap_flag.h"
#include "runtime/child/java_agent.h"
#include "runtime/child/main_method.h"
#include "runtime/child/prefault.h"
#include "runtime/child/process_info.h"
#include "runtime/child/process_title.h"
#include "runtime/child/trial.h"
#include "runtime/child/upkeep.h"
#include "runtime/fork/frozen/snapshot.h"
#include "runtime/hotspot/vm_clock.h"
#include "runtime/natives/lifecycle.h"
#include "runtime/template/program_threads.h"

namespace zygote {
namespace {

struct UserAccount {
  std::string name;
  std::optional<std::string> home;
};

// Each app looks up its account anew. The account may come from a directory service such as LDAP, so the template could
// not tell when a remembered answer went out of date.
UserAccount own_account() {
  const passwd* entry = getpwuid(getuid());
  return entry != nullptr ? UserAccount{entry->pw_name, entry->pw_dir} : UserAccount{"?"};
}

std::string user_home(const Jdk& jdk, const UserAccount& account) {
  const std::optional<std::string>& home = account.home;
  if (!jdk.traits().takes_home_from_variable || (home && home->size() > 1)) return home.value_or("?");
  const std::string from_variable = variable("HOME").value_or("");
  return from_variable.empty() ? "?" : from_variable;
}

// Returns a mask in which bit `fd` is set for each standard stream for which `holds` is true.
jint standard_streams_where(bool (*holds)(int fd)) {
  jint bits = 0;
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) bits |= holds(fd) ? 1 << fd : 0;
  return bits;
}

std::vector<std::string> names_and_values(const TemplateContext& context, const Program& program) {
  std::vector<std::string> list{"java.class.path", context.class_path_of(program), "sun.java.command",
                                java_command(context.vm.jdk(), program)};
  for (const std::string& property : program.properties) {
    const size_t equals = property.find('=');
    list.push_back(property.substr(0, equals));
    list.push_back(equals == std::string::npos ? "" : property.substr(equals + 1));
  }
  return list;
}

// Runs the repairs that depend on the request, so that the JVM and the JDK match the process's new state.
void run_request_repairs(JNIEnv* env, TemplateContext& context, const Program& program) {
  const VirtualMachine& vm = context.vm;
  context.start_time = std::chrono::system_clock::now();
  context.uptime_origin = std::chrono::steady_clock::now();
  context.structs.show_vm_options(program.shown_vm_options.value_or(context.spec.vm_options));
  context.structs.show_command(java_command(vm.jdk(), program));

  std::error_code error;
  const std::string directory = std::filesystem::current_path(error);
  if (error) throw SystemError("working directory", error.value());
  const UserAccount account = own_account();
  const jni::LocalRef<> request = internal::AppliedRequest::construct(
      env, platform_string(env, directory).get(), jni::to_java_strings(env, program.class_path, platform_string).get(),
      jni::to_java_strings(env, names_and_values(context, program), platform_string).get(),
      platform_string(env, account.name).get(), platform_string(env, user_home(vm.jdk(), account)).get(),
      standard_streams_where([](int fd) { return isatty(fd) == 1; }),
      standard_streams_where([](int fd) { return (fcntl(fd, F_GETFL) & O_APPEND) != 0; }));
  internal::Template::prepare(env, context.java.get(), request.get());
}

bool is_request_waiting(int socket) {
  pollfd request{.fd = socket, .events = POLLIN};
  return poll(&request, 1, 0) == 1;
}

Frame await_request(int socket) {
  for (FrameReader reader;;) {
    std::optional<Frame> frame = reader.read(socket);
    if (!frame) _exit(0);
    if (frame->payload == kLoadWorkingSet) {
      load_working_set(frame->descriptors.at(0).get(), socket);
    } else if (frame->payload == kRecordWorkingSet) {
      prepare_to_record_working_set(frame->descriptors.at(0).get());
    } else {
      return *std::move(frame);
    }
  }
}

ChildRequest take_request(JNIEnv* env, TemplateContext& context, int socket) {
  // The child must die with the daemon. Linux keeps the parent-death signal for each thread, so it is set on this
  // thread, which may later have to clear it for a detached app. If the daemon has died already, no signal comes, but
  // the socket reads as closed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  internal::Template::afterFork(env, context.java.get());
  if (!is_request_waiting(socket)) rehearse_app(env, context, "");
  make_room_for_descriptors();
  send_report(socket, {.stage = ChildReport::Stage::kSpare});

  Frame frame = await_request(socket);
  ChildRequest child_request = decode_child_request(frame.payload);
  OwnedDescriptors descriptors =
      unpack_descriptors(child_request.request, std::move(frame.descriptors), RequestSender::kDaemon);
  if (descriptors.heap_flag) map_heap_flag(env, std::exchange(descriptors.heap_flag, std::nullopt)->get());
  adopt_process_state(child_request.request, std::move(descriptors));
  begin_process_info(child_request.request.program, ProcessStart::kWithRequest);
  run_request_repairs(env, context, child_request.request.program);
  start_app_clock();
  log_wire::socket_of_daemon() = child_request.log_socket;
  if (child_request.request.outlives_daemon) log_wire::pid_of_daemon = getppid();
  begin_app(env, {.profile = child_request.record ? context.spec.profile.value().path : "",
                  .memory_keeper = MemoryKeeper::kChildOfDaemon});
  // Nobody waits for a detached app's exit status, so a missing main class must be reported now, as a failure to start.
  if (const Program& program = child_request.request.program;
      child_request.request.detach && program.mode == LaunchMode::kClass) {
    internal::Template::requireClass(env, platform_string(env, program.target).get());
  }
  if (!child_request.trial_folder.empty()) begin_trial(child_request.trial_folder);
  if (const std::vector<std::string>& words = child_request.replacement; !words.empty()) {
    check(access(words.front().c_str(), X_OK), concat("cannot run ", words.front()));
  }
  return child_request;
}

// Resumes the threads that the program left in the template, and runs its afterFork hooks. This is the program's own
// code, so it must come after the "started" report. The daemon then counts it against the app's timeout, and never runs
// it again in another child.
void continue_preloaded_code(JNIEnv* env, const TemplateContext& context) {
  std::string problem;
  try {
    resume_program_threads(env);
    if (context.spec.platform) run_after_fork_hooks(env);
    return;
  } catch (const jni::PendingException&) {
    problem = jni::take_exception(env);
  } catch (const std::exception& error) {
    problem = error.what();
  }
  (void)std::fputs(concat("zygote: cannot start the app: ", printable(problem), '\n').c_str(), stderr);
  shield_subprocesses_from_sighup();
  _exit(kClientFailureStatus);
}

// Returns the exit status. An exception from main stays pending, for the thread's uncaught exception handler. An
// exception from before main was entered is printed here, as the java launcher prints it.
int call_main(JNIEnv* env, const TemplateContext& context, const Program& program) {
  std::optional<MainMethod> main;
  try {
    main.emplace(env, context.vm, program).call();
    return 0;
  } catch (const jni::PendingException&) {
    report_heap_exhaustion(env);
    if (!main)
      (void)std::fputs("Error: A JNI error has occurred, please check your installation and try again\n", stderr);
    if (!main || !main->was_entered()) env->ExceptionDescribe();
    return 1;
  }
}

// Does what the java launcher does for -version, which prints on stderr, and for --version. Returns the exit status.
int print_version(JNIEnv* env, const Program& program) {
  static jni::JavaClass version_props("java/lang/VersionProps");
  static jni::JavaMethod print(version_props, "print", "(Z)V");
  try {
    print.call_static<void>(env, program.target == "-version" ? JNI_TRUE : JNI_FALSE);
    return 0;
  } catch (const jni::PendingException&) {
    return 1;
  }
}

}  // namespace

void rehearse_app(JNIEnv* env, TemplateContext& context, const std::string& output) {
  const ChildRequest sample{.request = {.program = {.target = "zygote.internal.Rehearsal", .arguments = {output}},
                                        .environment = {"NAME=value"},
                                        .descriptors = {0, 1, 2}}};
  const Program program = decode_child_request(encode(sample)).request.program;
  run_request_repairs(env, context, program);
  MainMethod(env, context.vm, program).call();
  internal::ShutdownHooks::isNothingLeftToDo(env);
  internal::ShutdownHooks::hasNoNativeExitWork(env);
  internal::MappedFiles::areAbsent(env);
}

Program become_app(JNIEnv* env, TemplateContext& context, int socket) {
  ChildRequest child_request;
  try {
    child_request = take_request(env, context, socket);
  } catch (const jni::PendingException&) {
    fail_child(socket, jni::take_exception(env), 0);
  } catch (const std::exception& error) {
    fail_child(socket, error.what(), 0);
  }
  report_start_or_exit(socket, child_request.request.awaits_proceed());
  close(socket);
  if (const std::vector<std::string>& words = child_request.replacement; !words.empty()) {
    execv(words.front().c_str(), c_strings(words).data());
    _exit(kClientFailureStatus);
  }

  const auto* const warm = std::get_if<WarmTemplate>(&context.spec.kind);
  if (warm != nullptr && warm->command.front() == child_request.request.program.target) {
    (void)std::fputs(context.warnings_of_warm_up.c_str(), stderr);
  }
  continue_preloaded_code(env, context);
  return std::move(child_request.request.program);
}

void adapt_to_own_process(JNIEnv* env, TemplateContext& context, const RestoredApp& app) {
  if (app.spent_descriptor >= 0) close(app.spent_descriptor);
  if (app.narrow_reading) end_after_start(*app.narrow_reading);
  internal::Template::afterFork(env, context.java.get());
  adopt_command_line(app.program.shown_command_line, app.environment);
  tzset();  // localtime_r() does not look at TZ again by itself
  begin_process_info(app.program, ProcessStart::kWithProcess);
  run_request_repairs(env, context, app.program);
  if (!app.whole_class_path.empty()) {
    internal::Template::replaceClassPath(env, context.java.get(),
                                         jni::to_java_strings(env, app.whole_class_path, platform_string).get());
  }
  start_app_clock();
}

Program become_restored_app(JNIEnv* env, TemplateContext& context, const Handover& handover, const RestoredApp& app) {
  std::vector<JavaAgent> agents;
  try {
    adapt_to_own_process(env, context, app);
    for (const std::string& argument : app.agents) agents.emplace_back(context.vm, argument);
    if (!app.working_set_file.empty()) {
      prepare_to_save_working_set(app.working_set_file, app.working_set_heading, JavaHeap::reserved());
    }
    if (app.timed_run) time_this_run(*app.timed_run);
    begin_app(env, {.profile = app.profile,
                    .records_loaders = true,
                    .memory_keeper = app.may_leave_orphan ? MemoryKeeper::kOrphan : MemoryKeeper::kNone});
  } catch (const jni::PendingException&) {
    take_way_out(handover);
  } catch (const std::exception&) {
    take_way_out(handover);
  }
  munmap(handover.area.data(), handover.area.size());
  (void)std::fputs((app.notices + context.warnings_of_warm_up).c_str(), stderr);
  continue_preloaded_code(env, context);
  for (const JavaAgent& agent : agents) agent.start(env);
  if (asks_for_version(app.program)) end_after_main(env, print_version(env, app.program));
  return app.program;
}

void run_main(JNIEnv* env, const TemplateContext& context, const Program& program) {
  end_after_main(env, call_main(env, context, program));
}

}  // namespace zygote
