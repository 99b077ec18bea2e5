#include "cli/zygotectl/service_reports.h"

#include "base/text.h"
#include "cli/zygotectl/service_usage.h"
#include "cli/zygotectl/table.h"

namespace zygote {
namespace {

std::string decimal_seconds(uint64_t milliseconds) {
  return concat(milliseconds / 1000, '.', concat(1000 + milliseconds % 1000).substr(1));
}

struct Metric {
  const char* name;
  const char* type;
  const char* help;
  std::string (*value)(const ServiceReport&, const ServiceUsage&);  // returns an empty string if it is unknown
};

constexpr Metric kServiceMetrics[] = {
    {"ready", "gauge", "Whether the service is ready.",
     [](const ServiceReport& report, const ServiceUsage&) { return concat(report.health == "ready" ? 1 : 0); }},
    {"failing", "gauge", "Whether the service has failed, and has not been ready since.",
     [](const ServiceReport& report, const ServiceUsage&) { return concat(report.health == "failing" ? 1 : 0); }},
    {"restarts_total", "counter", "How often init has restarted the service.",
     [](const ServiceReport& report, const ServiceUsage&) { return concat(report.restarts); }},
    {"failures_total", "counter", "How many runs of the service have failed.",
     [](const ServiceReport& report, const ServiceUsage&) { return concat(report.failures); }},
    {"pid", "gauge", "The pid of the service's app.",
     [](const ServiceReport& report, const ServiceUsage&) { return report.pid != 0 ? concat(report.pid) : ""; }},
    {"uptime_seconds", "gauge", "The time since the current run began.",
     [](const ServiceReport& report, const ServiceUsage&) {
       return report.pid != 0 ? decimal_seconds(report.uptime_ms) : "";
     }},
    {"memory_bytes", "gauge", "The proportional set size of the service's processes.",
     [](const ServiceReport&, const ServiceUsage& usage) {
       return usage.proportional_kb ? concat(*usage.proportional_kb * 1024) : "";
     }},
    {"cpu_seconds_total", "counter", "The user and system time of the service's processes in the current run.",
     [](const ServiceReport&, const ServiceUsage& usage) {
       return usage.cpu_ms ? decimal_seconds(*usage.cpu_ms) : "";
     }},
};

std::string metric_header(std::string_view name, std::string_view type, std::string_view help) {
  return concat("# HELP zygote_service_", name, ' ', help, "\n# TYPE zygote_service_", name, ' ', type, '\n');
}

}  // namespace

std::string service_table(std::span<const ServiceReport> services) {
  const std::vector<ServiceUsage> usages = measure_services(services);
  std::vector<Row> rows{{"SERVICE", "STATE", "PID", "HEALTH", "RESTARTS", "MEMORY", "CPU", "DETAIL"}};
  for (size_t i = 0; i < services.size(); ++i) {
    const ServiceReport& service = services[i];
    const ServiceUsage& usage = usages[i];
    rows.push_back({service.name, service.state, service.pid == 0 ? "-" : concat(service.pid), service.health,
                    concat(service.restarts), usage.proportional_kb ? mebibytes(*usage.proportional_kb) : "-",
                    usage.cpu_ms ? concat(*usage.cpu_ms / 1000, '.', *usage.cpu_ms % 1000 / 100, " s") : "-"});
    if (!service.detail.empty()) rows.back().push_back(service.detail);
  }
  return lay_out(rows);
}

// Init allows no character in a service's name that a label would have to escape.
std::string service_metrics(std::span<const ServiceReport> services) {
  const std::vector<ServiceUsage> usages = measure_services(services);
  std::string text = metric_header("state", "gauge", "Is 1 for the state that the service is in.");
  for (const ServiceReport& service : services) {
    for (const char* state : {"stopped", "waiting", "starting", "running", "stopping", "restarting"}) {
      text += concat("zygote_service_state{service=\"", service.name, "\",state=\"", state, "\"} ",
                     service.state == state ? 1 : 0, '\n');
    }
  }
  for (const Metric& metric : kServiceMetrics) {
    text += metric_header(metric.name, metric.type, metric.help);
    for (size_t i = 0; i < services.size(); ++i) {
      const std::string value = metric.value(services[i], usages[i]);
      if (value.empty()) continue;
      text += concat("zygote_service_", metric.name, "{service=\"", services[i].name, "\"} ", value, '\n');
    }
  }
  return text;
}

}  // namespace zygote
