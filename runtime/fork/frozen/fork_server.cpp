#include "runtime/fork/frozen/fork_server.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>

#include "base/process/plan.h"
#include "base/signal_mask.h"
#include "base/unique_fd.h"
#include "protocol/image/snapshot_offer.h"
#include "protocol/template/child_report.h"
#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/fork/frozen/parking.h"
#include "runtime/fork/frozen/snapshot.h"

namespace zygote {
namespace {

// The JDK reads a jar by seeking and then reading. Forked processes share the offset of an inherited file, so children
// would disturb each other's reads. This reopens the file under the same number, which gives the child its own offset.
// Returns 0 or an errno.
int unshare_offset(const ProcessSurvey::InheritedFile& file) {
  constexpr std::string_view kFolder = "/proc/self/fd/";
  std::array<char, 32> path{};
  kFolder.copy(path.data(), kFolder.size());
  std::to_chars(path.data() + kFolder.size(), &path.back(), file.fd);
  const UniqueFd own(open(path.data(), file.open_flags));
  const bool done = own && lseek(own.get(), lseek(file.fd, 0, SEEK_CUR), SEEK_SET) >= 0 &&
                    dup3(own.get(), file.fd, file.open_flags & O_CLOEXEC) >= 0;
  return done ? 0 : errno;
}

void specialize(int socket, const ProcessSurvey& survey) {
  if (setsid() < 0) fail_child(socket, "session", errno);
  // The files are reopened before the plan is applied, because the plan may take away the permission to open them.
  for (const ProcessSurvey::InheritedFile& file : survey.files) {
    // A file may have been closed between the survey and the freeze.
    if (file.fd == socket || fcntl(file.fd, F_GETFD) < 0) continue;
    if (const int error = unshare_offset(file)) fail_child(socket, "reopen files", error);
  }
  receive_and_apply_plan(socket);
}

std::string_view report_of(FreezeResult result, const FreezeReports& reports) {
  if (result == FreezeResult::kThreadDidNotStop) return reports.thread_did_not_stop;
  if (result == FreezeResult::kLoaderLockHeld) return reports.loader_lock_held;
  return result == FreezeResult::kOwnedMutexHeld ? reports.owned_mutex_held : reports.frozen;
}

void thaw_child(int socket, const ProcessSurvey& survey) {
  send_report(socket, {.stage = ChildReport::Stage::kForked, .pid = getpid()});
  specialize(socket, survey);
  if (const int error = revive_threads()) fail_child(socket, "revive threads", error);
  release_threads();
}

// Under java, each thread inherits the launcher's signal mask, except that HotSpot unblocks the signals that it needs.
void inherit_blocked_signals(const sigset_t& blocked) {
  constexpr std::array kNeeded{SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGUSR2, SIGHUP, SIGINT, SIGTERM, SIGQUIT};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&blocked, signal) == 1 && std::ranges::count(kNeeded, signal) == 0) block_in_parked_threads(signal);
  }
}

// If java starts with a standard stream closed, the first file that the JVM opens gets that number. That file is
// read-only, so writes to the stream fail, and no later file can get the number. A read-only /dev/null does the same.
void fill_closed_standard_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

Thaw serve_forks(int control, const ProcessSurvey& survey, std::string_view report_of_freeze) {
  const Handover* handover = nullptr;
  for (;;) {
    ForkOrder order = receive_order(control);
    if (!order.socket) continue;
    const pid_t pid = fork_frozen();
    if (pid < 0) send_report(order.socket.get(), ChildReport::failure("fork", errno));
    if (pid != 0) continue;
    close(control);
    if (order.kind != kForkSnapshot) {
      thaw_child(order.socket.get(), survey);
      return {.socket = order.socket.release(), .handover = handover};
    }
    // The rest runs in a restored process. If that is a daemon's template, it has its own socket at `control`.
    handover = &offer_snapshot(order.socket.release());
    movable_clock.continue_after_freeze();
    if (handover->becomes_app) return thaw_restored_app(*handover, survey);
    send_or_exit(control, report_of_freeze);
  }
}

}  // namespace

ForkOrder receive_order(int control) noexcept {
  char byte = 0;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> buffer{};
  iovec data{&byte, 1};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = buffer.data(), .msg_controllen = buffer.size()};
  if (TEMP_FAILURE_RETRY(recvmsg(control, &message, MSG_CMSG_CLOEXEC)) <= 0) _exit(0);
  int socket = -1;
  if (const cmsghdr* part = CMSG_FIRSTHDR(&message)) std::memcpy(&socket, CMSG_DATA(part), sizeof socket);
  return {byte, UniqueFd(socket)};
}

void receive_and_apply_plan(int socket) noexcept {
  Plan plan;
  if (TEMP_FAILURE_RETRY(recv(socket, &plan, sizeof plan, MSG_WAITALL)) != static_cast<ssize_t>(sizeof plan)) _exit(1);
  if (const std::optional<StepFailure> failure = apply_plan(plan)) fail_child(socket, failure->step, failure->error);
}

Thaw thaw_restored_app(const Handover& handover, const ProcessSurvey& survey) noexcept {
  // Once several threads run, each copy of a page makes the kernel interrupt the other processors to flush their TLBs.
  for (const WorkingSet::Run& run : handover.working_set) run.fault_in();
  fill_closed_standard_streams();
  inherit_blocked_signals(handover.blocked_signals);
  const bool starts_alone = handover.has_room_for_threads && survey.main_thread != 0;
  if ((starts_alone ? revive_main_thread() : revive_threads()) != 0) take_way_out(handover);
  release_threads();
  return {.handover = &handover, .has_late_threads = starts_alone};
}

Thaw freeze_and_serve(int control, const ProcessSurvey& survey, const FreezeReports& reports,
                      std::chrono::milliseconds timeout) noexcept {
  // If the JVM's handler received a signal on this thread, it would queue the signal in memory, and every later child
  // would act on it. So the frozen template blocks all signals.
  const sigset_t usual = block_all_signals();
  const FreezeResult result = freeze_threads(survey, timeout);
  movable_clock.note_freeze();
  movable_clock.continue_after_freeze();
  send_or_exit(control, report_of(result, reports));
  if (result != FreezeResult::kFrozen) _exit(1);
  const Thaw thaw = serve_forks(control, survey, reports.frozen);
  set_signal_mask(thaw.is_restored_app() ? thaw.handover->blocked_signals : usual);
  return thaw;
}

void send_or_exit(int socket, std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (size < 0) _exit(1);
    bytes.remove_prefix(static_cast<size_t>(size));
  }
}

}  // namespace zygote
