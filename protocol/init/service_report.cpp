#include "protocol/init/service_report.h"

#include <utility>

#include "base/text.h"

namespace zygote {
namespace {

constexpr std::pair<std::string_view, std::string ServiceReport::*> kReportTexts[] = {
    {"name=", &ServiceReport::name},     {"state=", &ServiceReport::state},
    {"health=", &ServiceReport::health}, {"detail=", &ServiceReport::detail},
    {"log=", &ServiceReport::log},       {"pid_namespace=", &ServiceReport::pid_namespace},
};

constexpr std::pair<std::string_view, uint64_t ServiceReport::*> kReportNumbers[] = {
    {"pid=", &ServiceReport::pid},
    {"uptime_ms=", &ServiceReport::uptime_ms},
    {"restarts=", &ServiceReport::restarts},
    {"failures=", &ServiceReport::failures},
    {"stop_timeout_ms=", &ServiceReport::stop_timeout_ms},
};

}  // namespace

std::vector<std::string> encode_reports(std::span<const ServiceReport> reports) {
  std::vector<std::string> fields;
  for (const ServiceReport& report : reports) {
    for (const auto& [key, member] : kReportTexts) fields.push_back(concat(key, report.*member));
    for (const auto& [key, member] : kReportNumbers) fields.push_back(concat(key, report.*member));
  }
  return fields;
}

std::vector<ServiceReport> decode_reports(std::span<const std::string> fields) {
  std::vector<ServiceReport> reports;
  for (const std::string_view field : fields) {
    if (field.starts_with("name=")) reports.emplace_back();
    if (reports.empty()) continue;
    for (const auto& [key, member] : kReportTexts) {
      if (field.starts_with(key)) reports.back().*member = field.substr(key.size());
    }
    for (const auto& [key, member] : kReportNumbers) {
      if (field.starts_with(key))
        reports.back().*member = parse_integer<uint64_t>(field.substr(key.size())).value_or(0);
    }
  }
  return reports;
}

}  // namespace zygote
