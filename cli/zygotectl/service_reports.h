#pragma once

// These functions add each service's memory and CPU time to what init has reported, and format the result.

#include <span>
#include <string>

#include "protocol/init/service_report.h"

namespace zygote {

std::string service_table(std::span<const ServiceReport> services);

// Returns Prometheus's text format.
std::string service_metrics(std::span<const ServiceReport> services);

}  // namespace zygote
