#include "runtime/checkpoint/checkpoint.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <thread>

#include "Checkpoint_jni.h"
#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/image/binary.h"
#include "protocol/image/loader.h"
#include "protocol/template/child_report.h"
#include "runtime/checkpoint/critical_gate.h"
#include "runtime/checkpoint/openers.h"
#include "runtime/child/app.h"
#include "runtime/child/child_process.h"
#include "runtime/child/heap_flag.h"
#include "runtime/child/prefault.h"
#include "runtime/child/process_title.h"
#include "runtime/child/upkeep.h"
#include "runtime/fork/survey.h"
#include "runtime/hotspot/vm_threads.h"
#include "runtime/image/clock_hooks.h"
#include "runtime/image/file_reads.h"
#include "runtime/template/system_inputs.h"
#include "runtime/template/tidy_memory.h"

namespace zygote {
namespace {

Checkpointer* the_checkpointer = nullptr;

std::string describe_failed_freeze(FreezeResult result) {
  if (result == FreezeResult::kThreadDidNotStop) return "a thread that blocks all signals";
  if (result == FreezeResult::kLoaderLockHeld) return "a thread that stays in dlopen()";
  return "a recursive mutex that native code holds";
}

// The kernel's table of descriptors grows by doubling. This leaves room for it to grow once more before the freeze.
int limit_of_descriptor_numbers() {
  return 2 * static_cast<int>(find_number(read_file("/proc/self/status"), "FDSize:").value());
}

// None of the program's code has run again yet.
[[noreturn]] void fail_restore(const RestoredApp& app, std::string_view reason) {
  if (app.daemon) fail_child(app.daemon->socket, reason, 0);
  (void)std::fputs(concat("zjava: cannot restore the checkpoint: ", printable(reason), '\n').c_str(), stderr);
  _exit(kClientFailureStatus);
}

void report_start(JNIEnv* env, const DaemonLink& daemon) {
  if (daemon.heap_flag) map_heap_flag(env, UniqueFd(*daemon.heap_flag).get());
  if (daemon.has_terminal) note_own_terminal();
  if (!daemon.nice_name.empty()) set_process_name(daemon.nice_name);
  report_start_or_exit(UniqueFd(daemon.socket).get(), daemon.awaits_proceed);
}

}  // namespace

Checkpointer::Checkpointer(CheckpointedRun run) : run_(std::move(run)) { the_checkpointer = this; }

Checkpointer& Checkpointer::instance() { return *the_checkpointer; }

void Checkpointer::install(JNIEnv* env) {
  install_critical_gate(env);
  register_jni_procs(env, std::array{REG_JNI(register_zygote_internal_Checkpoint)});
  internal::Checkpoint::install(env, TemplateContext::instance().java.get());
}

void Checkpointer::serve() {
  for (bool is_restored = false; !is_restored; has_thawed_.release()) {
    may_freeze_.acquire();
    end_ = freeze_for_checkpoint(survey_, plan_, std::chrono::seconds(10));
    is_restored = end_.handover != nullptr;
  }
  wake_timed_waits();
  is_repaired_.acquire();
  // After this time a server has answered a request that was waiting, and has not yet filled its heap.
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  record_working_set();
  look_after_memory(TemplateContext::instance().memory_saver.get(), true);
}

ImageRecipe Checkpointer::recipe() const {
  const TemplateSpec& spec = run_.spec;
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  ImageRecipe recipe{.place = place_of_checkpoint(run_.folder),
                     .summary = {.built_at = now / std::chrono::seconds(1),
                                 .java_home = spec.java_home,
                                 .vm_options = spec.vm_options,
                                 .class_path = run_.app.program.class_path},
                     .conditions = run_.conditions,
                     .boot_began_ns = now.count(),
                     .mappable_blocks = find_mappable_blocks(TemplateContext::instance().vm.jdk())};
  recipe.summary.key = recipe.place.key;
  for (FileStamp& stamp : inputs_of_running_app(spec.vm_options)) recipe.inputs.push_back({.stamp = std::move(stamp)});
  return recipe;
}

std::vector<Obstacle> Checkpointer::take(JNIEnv* env) {
  first_request_.request_stop();
  tidy_memory(env, FullCollection::kAllowed);
  survey_ = survey_process();
  survey_.vm_threads = find_vm_threads(env);
  UniqueFd order = memory_file("checkpoint");
  write_all(order.get(), binary::encode(WriterOrder{recipe(), copies_of_streams(), run_.command}));
  auto [socket, writer_socket] = unix_socket_pair();
  const std::vector<std::string> words{"zygote-template", std::string(kWriterOption)};
  const std::vector<char*> arguments = c_strings(words);
  const std::string attach_socket = concat("/tmp/.java_pid", getpid());
  const std::vector<char*> successor = c_strings(run_.successor);
  const std::vector<char*> environment = c_strings(run_.app.environment);
  plan_ = {.writer_arguments = arguments.data(),
           .order = order.get(),
           .own_socket = socket.get(),
           .writer_socket = writer_socket.release(),
           .descriptor_limit = limit_of_descriptor_numbers(),
           .client = client_,
           .ignored_by_caller = ignored_by_caller_,
           .attach_socket = attach_socket.c_str(),
           .successor = run_.successor.empty() ? nullptr : successor.data(),
           .environment_of_successor = environment.data()};
  const off_t end_of_order = lseek(order.get(), 0, SEEK_CUR);
  may_freeze_.release();
  has_thawed_.acquire();

  if (end_.handover != nullptr) {
    // These two are not in the checkpoint, so their numbers may belong to other files by now.
    static_cast<void>(order.release());
    static_cast<void>(socket.release());
    continue_as_restored_app(env, *end_.handover);
    is_repaired_.release();
    return {};
  }
  if (end_.freeze != FreezeResult::kFrozen) return {{.text = describe_failed_freeze(end_.freeze)}};
  const std::string answer = read_from_start(order.get()).substr(static_cast<size_t>(end_of_order));
  if (answer.empty()) return {{.text = "the process that writes the checkpoint could not start, or was killed"}};
  return binary::decode<std::vector<Obstacle>>(answer);
}

// Returns the program whose main method is to be called. Its target is empty if the app only goes on.
Program Checkpointer::repair(JNIEnv* env, RestoredApp app) const {
  Program program = run_.app.program;
  // A daemon's request must name a program. If it names the checkpoint's own, it asks for nothing more.
  if (app.daemon && app.program.target == program.target && app.program.arguments.empty()) app.program.target.clear();
  program.class_path = app.program.class_path;
  program.shown_command_line = app.program.shown_command_line;
  program.properties = app.program.properties;
  std::swap(program, app.program);
  adapt_to_own_process(env, TemplateContext::instance(), app);
  return program;
}

void Checkpointer::continue_as_restored_app(JNIEnv* env, const Handover& handover) const {
  const RestoredApp app = decode_restored_state(handover.payload).app.value();
  munmap(handover.area.data(), handover.area.size());
  try {
    if (!app.working_set_file.empty()) prepare_to_save_working_set(app.working_set_file, app.working_set_heading);
    remove_critical_gate(env);
    stop_noting_opened_files();
    const Program new_main = repair(env, app);
    internal::Checkpoint::noteRestore(env, platform_string(env, new_main.target).get(),
                                      jni::to_java_strings(env, new_main.arguments, platform_string).get());
    (void)std::fputs(app.notices.c_str(), stderr);
    if (app.daemon) report_start(env, *app.daemon);
  } catch (const jni::PendingException&) {
    fail_restore(app, jni::take_exception(env));
  } catch (const std::exception& error) {
    fail_restore(app, error.what());
  }
}

// In a restored process, the socket is one whose other end is closed.
void Checkpointer::take_for_client(JNIEnv* env, int socket) {
  client_ = socket;
  std::string reasons;
  try {
    reasons = jni::to_utf8(env, internal::Checkpoint::takeForClient(env).get());
  } catch (const jni::PendingException&) {
    reasons = jni::take_exception(env);
  }
  client_ = -1;
  send(socket, reasons.data(), reasons.size(), MSG_NOSIGNAL);
}

namespace internal {

bool Checkpoint::closeCriticalGate(JNIEnv* /*env*/) { return close_critical_gate(); }

void Checkpoint::openCriticalGate(JNIEnv* /*env*/) { open_critical_gate(); }

void Checkpoint::holdSignals(JNIEnv* /*env*/) {
  hold_signals();
  wait_for_signal_dispatcher();
}

void Checkpoint::releaseSignals(JNIEnv* /*env*/) { release_signals(); }

void Checkpoint::freeze(JNIEnv* env) {
  for (const Obstacle& obstacle : Checkpointer::instance().take(env)) {
    noteObstacle(env, jni::to_java_string(env, obstacle.text).get(), obstacle.subject);
  }
}

}  // namespace internal
}  // namespace zygote
