#include "daemon/spawn/planner.h"

#include <sys/resource.h>

#include "base/process/compile_plan.h"
#include "base/text.h"
#include "daemon/policy/request_error.h"

namespace zygote {
namespace {

// A child takes its limits before its descriptors, and dup2() refuses a number that is not below the limit.
void check_descriptors_fit(const AdmittedRequest& admitted) {
  uint64_t most = UINT64_MAX;
  for (const ResourceLimit& limit : admitted.request.specialization.limits) {
    if (limit.resource == RLIMIT_NOFILE) most = limit.soft;
  }
  for (const auto& [number, descriptor] : admitted.descriptors.numbered) {
    if (static_cast<uint64_t>(number) >= most) {
      throw Error(
          concat("descriptor ", number, " is open, and the limit of ", most, " files has no room for it; close it"));
    }
  }
}

}  // namespace

Planner::Planner(Scheduler& scheduler, const Config& config) : retirement_timer_(scheduler) {
  if (!config.cgroup.empty()) cgroups_.emplace(config.cgroup);
}

Preparation Planner::prepare(const AdmittedRequest& admitted, const Config& config) {
  const Specialization& wanted = admitted.request.specialization;
  check_descriptors_fit(admitted);
  Preparation preparation{.cgroup = make_cgroup(admitted.request)};
  if (wanted == Specialization{} && !preparation.cgroup && admitted.may_run_any_code) return preparation;

  PlanResources resources{.is_traceable = admitted.may_run_any_code};
  if (preparation.cgroup) resources.cgroup_folder = preparation.cgroup->folder();
  if (!wanted.seccomp_profile.empty()) resources.seccomp_program = seccomp_program(admitted, config);
  const Plan plan = compile_plan(wanted, resources);
  if (plan != Plan{}) preparation.plan = std::make_unique<const Plan>(plan);
  return preparation;
}

// An app with a timeout gets a cgroup too if the daemon has one, because no subprocess can escape from a cgroup.
std::unique_ptr<Cgroup> Planner::make_cgroup(const SpawnRequest& request) {
  if (!request.specialization.needs_cgroup() && !(request.timeout_ms && cgroups_)) return nullptr;
  try {
    if (!cgroups_) throw Error("memory, CPU and task limits need \"cgroup\" in the daemon's configuration");
    return std::make_unique<Cgroup>(cgroups_->next_app_folder(), request.specialization);
  } catch (const Error& error) {
    throw RequestError(ErrorCode::kSpawnFailed, error.what());
  }
}

const SeccompProgram& Planner::seccomp_program(const AdmittedRequest& admitted, const Config& config) {
  const std::string& name = admitted.request.specialization.seccomp_profile;
  const auto named = config.seccomp.find(name);
  if (named == config.seccomp.end()) throw Error(concat("no seccomp profile is named \"", printable(name), '"'));
  SeccompFilter filter = named->second;
  filter.allows_templates = admitted.builds_image;
  SeccompProgram& program = seccomp_programs_[filter];
  if (program.empty()) program = compile_seccomp(filter);
  return program;
}

void Planner::retire(std::unique_ptr<Cgroup> cgroup, std::function<void(const CgroupUsage&)> on_empty) {
  if (!cgroup) return;
  retiring_.push_back({std::move(cgroup), std::move(on_empty)});
  retirement_timer_.start({}, [this] { remove_empty_cgroups(std::chrono::milliseconds(1)); });
}

// We poll, because a watch would hold a descriptor for each cgroup. Polling also repeats a kill that found no
// descriptor.
void Planner::remove_empty_cgroups(std::chrono::milliseconds next_wait) {
  for (Retiring& entry : std::exchange(retiring_, {})) {
    entry.cgroup->kill();
    if (entry.cgroup->is_populated()) {
      retiring_.push_back(std::move(entry));
      continue;
    }
    const CgroupUsage usage = entry.cgroup->usage();
    entry.cgroup.reset();
    if (entry.on_empty) entry.on_empty(usage);
  }
  if (retiring_.empty() || retirement_timer_.is_running()) return;
  retirement_timer_.start(next_wait, [this, next_wait] {
    remove_empty_cgroups(std::min<std::chrono::milliseconds>(next_wait * 2, std::chrono::seconds(1)));
  });
}

}  // namespace zygote
