#pragma once

#include "init/supervisor/supervisor.h"
#include "protocol/init/service_report.h"

namespace zygote::init {

// Fills in all but the log's path and the pid namespace, which the supervisor does not know.
ServiceReport report_on(const Service& service, const Supervisor& supervisor);

}  // namespace zygote::init
