#include "daemon/spawn/running_app.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace zygote {
namespace {

constexpr size_t kShownCommandBytes = 2048;

std::vector<std::string> shown_command(const Program& program) {
  std::vector<std::string> words{program.target.substr(0, kShownCommandBytes)};
  size_t size = words.front().size();
  for (const std::string& argument : program.arguments) {
    size += argument.size() + sizeof(std::string);
    words.push_back(size <= kShownCommandBytes ? argument : "...");
    if (size > kShownCommandBytes) break;
  }
  return words;
}

AppInfo describe_app(const SpawnRequest& request, pid_t pid) {
  return {.pid = pid,
          .uid = request.specialization.uid.value_or(::geteuid()),
          .name = app_name(request).substr(0, kShownCommandBytes),
          .command = shown_command(request.program),
          .detached = request.detach};
}

uint64_t to_milliseconds(const timeval& time) {
  return static_cast<uint64_t>(time.tv_sec) * 1000 + static_cast<uint64_t>(time.tv_usec) / 1000;
}

bool is_raised(const std::optional<UniqueFd>& flag) {
  char byte = 0;
  return flag && ::pread(flag->get(), &byte, 1, 0) == 1 && byte != 0;
}

}  // namespace

RunningApp::RunningApp(Scheduler& scheduler, PendingApp pending)
    : tell_caller(std::move(pending.admitted.tell_caller)),
      scheduler_(scheduler),
      started_(scheduler.now()),
      info_(describe_app(pending.admitted.request, pending.child->pid())),
      requester_(pending.admitted.requester),
      records_(pending.records),
      has_timeout_(pending.admitted.request.timeout_ms.has_value()),
      outlives_daemon_(pending.admitted.request.may_outlive_daemon()),
      awaits_proceed_(pending.admitted.request.awaits_proceed()),
      cgroup_(std::move(pending.preparation.cgroup)),
      child_(std::move(pending.child)),
      heap_flag_(std::move(pending.admitted.descriptors.heap_flag)),
      deadline_(scheduler) {
  if (const std::optional<uint64_t> timeout_ms = pending.admitted.request.timeout_ms) {
    if (!cgroup_) child_->kill_descendants_on_exit();
    deadline_.start(std::chrono::milliseconds(*timeout_ms), [this] {
      ran_out_of_time_ = true;
      end_with(SIGKILL);
    });
  }
  for (const SignalRequest& early : pending.early_signals) signal(early);
}

void RunningApp::proceed() {
  if (std::exchange(awaits_proceed_, false)) child_->proceed();
}

// The app may have started a set-uid program that its user could not signal. The daemon could, so it must not do that
// on behalf of a user who has fewer rights.
void RunningApp::signal(const SignalRequest& request) {
  if (!request.group) return child_->signal(request.signal);
  const bool has_our_rights = requester_ == 0 || requester_ == ::geteuid();
  child_->signal_group(request.signal, has_our_rights ? std::nullopt : std::optional(info_.uid));
}

// If the app has a cgroup, its subprocesses die when the spawner retires that cgroup.
void RunningApp::end_with(int signal) {
  if (cgroup_) {
    child_->signal(signal);
  } else {
    child_->end_with_descendants(signal);
  }
}

void RunningApp::end_or_disown() {
  if (!outlives_daemon_ || awaits_proceed_) return end_with(SIGKILL);
  child_->disown();
  if (cgroup_) cgroup_->abandon();
}

uint64_t RunningApp::uptime_ms() const {
  return static_cast<uint64_t>((scheduler_.now() - started_) / std::chrono::milliseconds(1));
}

AppInfo RunningApp::info() const {
  AppInfo info = info_;
  info.uptime_ms = uptime_ms();
  return info;
}

ExitedReply RunningApp::describe_end(const ProcessEnd& end) const {
  ExitedReply reply{.wall_ms = uptime_ms(),
                    .user_ms = to_milliseconds(end.usage.ru_utime),
                    .system_ms = to_milliseconds(end.usage.ru_stime),
                    .peak_memory_kb = static_cast<uint64_t>(end.usage.ru_maxrss)};
  if (WIFEXITED(end.wait_status)) {
    reply.status = WEXITSTATUS(end.wait_status);
    if (is_raised(heap_flag_)) reply.outcome = Outcome::kOutOfMemory;
  } else {
    reply.signal = WTERMSIG(end.wait_status);
    reply.outcome = ran_out_of_time_ && reply.signal == SIGKILL ? Outcome::kTimeout : Outcome::kSignaled;
  }
  return reply;
}

ExitedReply with_cgroup_usage(ExitedReply end, const CgroupUsage& usage) {
  end.user_ms = usage.user_us / 1000;
  end.system_ms = usage.system_us / 1000;
  if (usage.peak_bytes) end.peak_memory_kb = *usage.peak_bytes / 1024;
  if (usage.ran_out_of_memory) end.outcome = Outcome::kOutOfMemory;
  return end;
}

}  // namespace zygote
