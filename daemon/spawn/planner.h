#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>

#include "base/event/scheduler.h"
#include "base/process/cgroup.h"
#include "base/process/plan.h"
#include "daemon/config/config.h"
#include "daemon/spawn/admitted_request.h"

namespace zygote {

// What the daemon prepares for a request before the fork.
struct Preparation {
  std::unique_ptr<const Plan> plan;  // null leaves the child as the template is, so that a spare can serve
  std::unique_ptr<Cgroup> cgroup;
};

// Makes the plan and the cgroup that a request's specialization needs, and removes the cgroup afterwards.
class Planner {
 public:
  // Throws Error if the configured cgroup cannot be used.
  Planner(Scheduler& scheduler, const Config& config);

  // Throws Error for a value out of range, and RequestError for a limit that cannot be enforced here.
  Preparation prepare(const AdmittedRequest& admitted, const Config& config);

  // Kills the cgroup's processes, and removes it once they are gone. Only then is its usage complete.
  void retire(std::unique_ptr<Cgroup> cgroup, std::function<void(const CgroupUsage&)> on_empty = nullptr);

  [[nodiscard]] bool is_in_app_cgroup(pid_t pid) const { return cgroups_ && cgroups_->holds(pid); }

 private:
  struct Retiring {
    std::unique_ptr<Cgroup> cgroup;
    std::function<void(const CgroupUsage&)> on_empty;
  };

  std::unique_ptr<Cgroup> make_cgroup(const SpawnRequest& request);
  const SeccompProgram& seccomp_program(const AdmittedRequest& admitted, const Config& config);
  void remove_empty_cgroups(std::chrono::milliseconds next_wait);

  std::optional<CgroupRoot> cgroups_;
  std::map<SeccompFilter, SeccompProgram> seccomp_programs_;
  std::list<Retiring> retiring_;
  Timer retirement_timer_;
};

}  // namespace zygote
