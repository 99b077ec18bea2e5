#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "protocol/init/service_report.h"

namespace zygote {

// The totals of a service's processes in its current run. A figure is missing if the caller cannot know it.
struct ServiceUsage {
  std::optional<uint64_t> cpu_ms;
  std::optional<uint64_t> proportional_kb;  // private memory, plus the service's share of shared memory
};

// Returns one element for each service. The client reads /proc, and not init, because that is slow, and because the
// kernel then decides what the client's user may see.
std::vector<ServiceUsage> measure_services(std::span<const ServiceReport> services);

}  // namespace zygote
