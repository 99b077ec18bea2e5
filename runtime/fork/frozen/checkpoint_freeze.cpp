#include "runtime/fork/frozen/checkpoint_freeze.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/signal_mask.h"
#include "protocol/image/checkpoint.h"
#include "runtime/fork/frozen/checkpoint_signals.h"
#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/fork/frozen/snapshot.h"

namespace zygote {
namespace {

int execute_writer(void* argument) {
  const auto& plan = *static_cast<const CheckpointPlan*>(argument);
  if (dup2(plan.writer_socket, kSocketOfWriter) < 0 || dup2(plan.order, kOrderOfWriter) < 0) return 1;
  for (const int fd : {plan.writer_socket, plan.order, plan.own_socket}) close(fd);
  for (int fd = kReservedDescriptors; fd < plan.descriptor_limit; ++fd) fcntl(fd, F_SETFD, 0);
  return execv("/proc/self/exe", plan.writer_arguments);
}

// posix_spawn() would allocate its list of actions.
pid_t start_writer(CheckpointPlan plan) {
  alignas(16) std::array<char, 8192> stack{};
  return clone(execute_writer, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &plan);
}

// The shutdown hooks do not run, because the app has not ended: it goes on wherever it is restored.
[[noreturn]] void exit_after_checkpoint(const CheckpointPlan& plan) {
  unlink(plan.attach_socket);
  const std::string_view answer = plan.successor != nullptr ? kCheckpointIsSavedAndAppGoesOn : kCheckpointIsSaved;
  if (plan.client >= 0) send(plan.client, answer.data(), answer.size(), MSG_NOSIGNAL);
  if (plan.successor != nullptr) execve(*plan.successor, plan.successor, plan.environment_of_successor);
  _exit(0);
}

}  // namespace

CheckpointEnd freeze_for_checkpoint(const ProcessSurvey& survey, const CheckpointPlan& plan,
                                    std::chrono::milliseconds timeout) noexcept {
  const sigset_t usual = block_all_signals();
  const FreezeResult result = freeze_threads(survey, timeout);
  movable_clock.note_freeze();
  const pid_t writer = result == FreezeResult::kFrozen ? start_writer(plan) : -1;
  close(plan.writer_socket);
  if (writer > 0) {
    make_held_signals_pending();
    const sigset_t ignored = stop_ignoring(plan.ignored_by_caller);
    const SnapshotEnd end = hold_still_for_snapshot(plan.own_socket);
    if (end.handover != nullptr) {
      movable_clock.continue_from_freeze();
      thaw_restored_app(*end.handover, survey);
      set_signal_mask(end.handover->blocked_signals);
      return {.handover = end.handover};
    }
    // Until it has ended, the writer keeps the app's ports in use.
    TEMP_FAILURE_RETRY(waitpid(writer, nullptr, 0));
    ignore_again(ignored);
    if (end.was_answered) exit_after_checkpoint(plan);
  }
  cancel_freeze();
  set_signal_mask(usual);
  return {.freeze = result};
}

}  // namespace zygote
