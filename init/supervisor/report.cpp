#include "init/supervisor/report.h"

#include "base/text.h"

namespace zygote::init {
namespace {

std::string health_of(const Service& service) {
  if (service.is_failing() || service.spec().defective) return "failing";
  if (service.state() == Service::State::kRunning) return "ready";
  return service.state() == Service::State::kStopping || service.state() == Service::State::kStopped ? "off"
                                                                                                     : "starting";
}

std::string awaited_sign(const ReadySpec& ready) {
  if (ready.sign == ReadySpec::Sign::kNotify) return "READY=1";
  return ready.sign == ReadySpec::Sign::kPort ? concat("port ", ready.argument)
                                              : concat("the output \"", ready.argument, '"');
}

std::string detail_of(const Service& service, const Supervisor& supervisor) {
  const ServiceSpec& spec = service.spec();
  if (spec.defective) return concat("has errors in its definition at ", spec.origin);
  Words parts;
  if (service.state() == Service::State::kWaiting) {
    if (const Service* other = supervisor.awaited_by(service)) {
      parts.push_back(concat("waits for ", other->spec().name, ", which is ", other->state_name()));
    }
  } else if (service.state() == Service::State::kStarting) {
    const bool awaits_sign = spec.ready && service.app_pid() != 0;
    parts.push_back(concat("waits for ", awaits_sign ? awaited_sign(*spec.ready) : "its zygote"));
  }
  if (!service.last_failure().empty()) parts.push_back(concat("last failure: ", service.last_failure()));
  return join(parts, "; ");
}

uint64_t in_milliseconds(std::chrono::nanoseconds time) {
  return static_cast<uint64_t>(time / std::chrono::milliseconds(1));
}

}  // namespace

ServiceReport report_on(const Service& service, const Supervisor& supervisor) {
  return {.name = service.spec().name,
          .state = service.state_name(),
          .health = health_of(service),
          .detail = detail_of(service, supervisor),
          .pid = static_cast<uint64_t>(service.app_pid()),
          .uptime_ms = service.has_process() ? in_milliseconds(supervisor.now() - service.started_at()) : 0,
          .restarts = service.restarts(),
          .failures = service.failure_count(),
          .stop_timeout_ms = in_milliseconds(service.stop_grace())};
}

}  // namespace zygote::init
