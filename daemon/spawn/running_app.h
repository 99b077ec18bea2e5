#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "daemon/spawn/pending_app.h"

namespace zygote {

// An app from its start until its end has been reported. It keeps only the little that it needs of the request, which
// may have held megabytes and many descriptors. Destroying it kills the app.
class RunningApp {
 public:
  // Starts the app's timeout, if it has one.
  RunningApp(Scheduler& scheduler, PendingApp pending);

  void proceed();
  void signal(const SignalRequest& request);
  // Signals the app, and kills its subprocesses once it has exited.
  void end_with(int signal);
  // The daemon is about to exit. This kills the app, unless its request lets it live on.
  void end_or_disown();

  // The result is null for an app that has no cgroup.
  std::unique_ptr<Cgroup> take_cgroup() { return std::move(cgroup_); }
  [[nodiscard]] ExitedReply describe_end(const ProcessEnd& end) const;
  // This leaves out the app's memory, which is slow to read.
  [[nodiscard]] AppInfo info() const;
  [[nodiscard]] pid_t pid() const { return info_.pid; }
  [[nodiscard]] uid_t requester() const { return requester_; }
  [[nodiscard]] bool is_detached() const { return info_.detached; }
  [[nodiscard]] bool outlives_daemon() const { return outlives_daemon_; }
  [[nodiscard]] bool awaits_proceed() const { return awaits_proceed_; }
  [[nodiscard]] bool records() const { return records_; }
  // If an app has a timeout or a cgroup, nothing that it starts may outlive it.
  [[nodiscard]] bool is_contained() const { return has_timeout_ || cgroup_; }

  std::function<void(const Reply&)> tell_caller;  // empty if nobody waits for the end

 private:
  [[nodiscard]] uint64_t uptime_ms() const;

  Scheduler& scheduler_;
  Scheduler::TimePoint started_;
  AppInfo info_;
  uid_t requester_;
  bool records_;
  bool has_timeout_;
  bool outlives_daemon_;
  bool awaits_proceed_;
  bool ran_out_of_time_ = false;
  std::unique_ptr<Cgroup> cgroup_;
  std::unique_ptr<Child> child_;
  std::optional<UniqueFd> heap_flag_;  // a byte that the app sets if its main method throws OutOfMemoryError
  Timer deadline_;
};

// A cgroup's figures include processes that nobody waited for, and only the cgroup knows of the OOM killer.
ExitedReply with_cgroup_usage(ExitedReply end, const CgroupUsage& usage);

}  // namespace zygote
