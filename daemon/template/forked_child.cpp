#include "daemon/template/forked_child.h"

#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

using Stage = ChildReport::Stage;

constexpr std::chrono::seconds kStartTimeout{60};

std::string describe_failure(ChildReport& report) {
  report.step.back() = '\0';
  std::string step = concat("cannot start the app: ", report.step.data());
  if (report.error == 0) return step;
  const bool lacks_privilege = report.error == EPERM && ::geteuid() != 0;
  return concat(SystemError(step, report.error).what(), lacks_privilege ? "; the daemon does not run as root" : "");
}

}  // namespace

ForkedChild::ForkedChild(EventLoop& loop, Reaper& reaper, Scheduler& timeouts, UniqueFd socket, Events events)
    : reaper_(reaper), events_(std::move(events)), socket_(std::move(socket)), deadline_(timeouts), late_exit_(loop) {
  watch_.emplace(loop, socket_.get());
  watch_->on_readable([this] { read_reports(); });
  restart_deadline();
}

void ForkedChild::restart_deadline() {
  deadline_.start(kStartTimeout, [this] {
    if (!process_) {
      return fail({.message = concat("the template did not fork within ", kStartTimeout.count(), " seconds"),
                   .may_retry = true,
                   .template_hangs = true});
    }
    // A child that has its request could begin the program just before we kill it, so no other child may get it.
    fail({.message = concat("the child did not start within ", kStartTimeout.count(), " seconds"),
          .may_retry = !is_assigned_});
  });
}

void ForkedChild::assign(const ChildRequest& request, std::span<const int> descriptors, Events events) {
  queue(Frame::with_copies_of(encode(request), descriptors));
  events_ = std::move(events);
  is_assigned_ = true;
  awaits_proceed_ = request.request.awaits_proceed();
  restart_deadline();
}

void ForkedChild::share_working_set(std::string_view purpose, const UniqueFd& file) {
  if (std::exchange(has_working_set_, true)) return;
  queue(Frame::with_copies_of(std::string(purpose), std::array{file.get()}));
}

void ForkedChild::proceed() {
  if (const UniqueFd socket = std::move(socket_)) ::send(socket.get(), "", 1, MSG_NOSIGNAL);
}

void ForkedChild::signal_group(int number, std::optional<uid_t> as_user) {
  if (as_user) {
    process_->signal_group_as(*as_user, number);
  } else {
    process_->signal_group(number);
  }
}

void ForkedChild::end_with_descendants(int number) {
  if (number == SIGKILL) return process_->kill_tree();
  process_->kill_present_tree_on_exit();
  process_->signal(number);
}

void ForkedChild::queue(Frame frame) {
  writer_.push(std::move(frame));
  if (process_) send_queued();
  if (std::exchange(is_paused_, false)) process_->signal(SIGCONT);
}

void ForkedChild::send_queued() {
  try {
    if (!writer_.flush(socket_.get())) watch_->once_writable([this] { send_queued(); });
  } catch (const SystemError&) {
    ::shutdown(socket_.get(), SHUT_RDWR);  // read_reports() then finds the child's last report, and end-of-file
  }
}

void ForkedChild::pause() {
  if (stage_ == Stage::kSpare && !std::exchange(is_paused_, true)) process_->signal(SIGSTOP);
}

void ForkedChild::read_reports() {
  for (ChildReport report;;) {
    // A report is small enough to be sent, and so to arrive, in one piece.
    const ssize_t size = ::recv(socket_.get(), &report, sizeof report, 0);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (size != static_cast<ssize_t>(sizeof report)) {
      return fail(
          {.message = concat("the child ", end_ ? end_->describe() : "died", " before it started"), .may_retry = true});
    }
    // We trust the pid of the first report only. Once the plan has run, another user may control the child.
    if (!std::exchange(has_reported_, true) && report.stage == Stage::kForked) {
      try {
        process_.emplace(reaper_, report.pid, [this](const ProcessEnd& end) { on_process_end(end); });
        // Had we sent the request earlier, the app could have ended and been reaped before we knew its pid.
        send_queued();
      } catch (const SystemError&) {
        // The child has died and been reaped already. The next read tells why.
      }
    } else if (report.stage == Stage::kSpare && stage_ == Stage::kForked && process_) {
      stage_ = Stage::kSpare;
      if (!is_assigned_) deadline_.cancel();
    } else if (report.stage == Stage::kStarted && is_assigned_ && process_) {
      return start();
    } else if (report.stage == Stage::kFailed) {
      return fail({.message = describe_failure(report)});
    } else {
      return fail({.message = "the child ended or misbehaved before it started", .may_retry = !process_});
    }
  }
}

void ForkedChild::start() {
  stage_ = Stage::kStarted;
  stop_watching();
  if (!awaits_proceed_) socket_.reset();
  if (end_) late_exit_.start({}, [this] { on_process_end(ProcessEnd(*end_)); });
  const Callback started = events_.started;
  started();
}

// The reaper may find a short app before we have read that it started. start() then reports the end.
void ForkedChild::on_process_end(const ProcessEnd& end) {
  end_ = end;
  if (stage_ != Stage::kStarted) return;
  const auto exited = events_.exited;
  exited(end);
}

void ForkedChild::fail(const ChildFailure& failure) {
  stop_watching();
  socket_.reset();
  process_.reset();
  const auto failed = events_.failed;
  failed(failure);
}

void ForkedChild::stop_watching() {
  deadline_.cancel();
  watch_.reset();
}

}  // namespace zygote
