#include "cli/zygotectl/service_usage.h"

#include <fcntl.h>
#include <unistd.h>

#include <map>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"

namespace zygote {
namespace {

using ProcessTable = std::map<uint64_t, ProcessStat>;
using ServiceIndex = std::map<uint64_t, size_t>;  // from a service's pid, which is also the id of its session

// A process belongs to the service whose session it is in, and otherwise to the same service as its parent. So a Java
// service's app does not count for its zygote.
std::optional<size_t> service_of(uint64_t pid, const ProcessTable& processes, const ServiceIndex& index) {
  // Pids may have been reused while the table was read, so the chain of parents could be a circle.
  for (size_t steps = 0; steps < processes.size() && processes.contains(pid); ++steps) {
    const ProcessStat& stat = processes.at(pid);
    if (const auto found = index.find(stat[ProcessStat::Field::kSession]); found != index.end()) return found->second;
    pid = stat[ProcessStat::Field::kParent];
  }
  return std::nullopt;
}

uint64_t cpu_milliseconds(const ProcessStat& stat) {
  using enum ProcessStat::Field;
  const uint64_t ticks = stat[kUserTicks] + stat[kSystemTicks] + stat[kChildrenUserTicks] + stat[kChildrenSystemTicks];
  return ticks * 1000 / static_cast<uint64_t>(::sysconf(_SC_CLK_TCK));
}

}  // namespace

std::vector<ServiceUsage> measure_services(std::span<const ServiceReport> services) {
  const std::string own_namespace = link_target(AT_FDCWD, "/proc/self/ns/pid");
  ServiceIndex index;
  for (size_t i = 0; i < services.size(); ++i) {
    if (services[i].pid != 0 && services[i].pid_namespace == own_namespace) index[services[i].pid] = i;
  }
  ProcessTable processes;
  for (const pid_t pid : numbered_entries("/proc")) {
    if (auto stat = ProcessStat::read(concat("/proc/", pid))) processes.emplace(pid, *std::move(stat));
  }
  std::vector<ServiceUsage> usages(services.size());
  for (const auto& [pid, stat] : processes) {
    const std::optional<size_t> service = service_of(pid, processes, index);
    if (!service) continue;
    ServiceUsage& usage = usages[*service];
    usage.cpu_ms = usage.cpu_ms.value_or(0) + cpu_milliseconds(stat);
    const uint64_t memory = memory_use(static_cast<pid_t>(pid)).proportional_kb;
    if (memory != 0) usage.proportional_kb = usage.proportional_kb.value_or(0) + memory;
  }
  return usages;
}

}  // namespace zygote
