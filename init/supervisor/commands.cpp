// This file runs the commands of an rc file that act on services, properties and the action queue.

#include "base/log/log.h"
#include "init/rc/values.h"
#include "init/supervisor/supervisor.h"
#include "protocol/init/property_wire.h"

namespace zygote::init {

// As on Android, a command that fails is logged and the next one runs.
void Supervisor::run(const Command& command) {
  try {
    Words arguments;
    for (const std::string& word : command.arguments) arguments.push_back(expand(word, properties_.lookup()));
    log::debug(concat(command.origin, ' ', join(arguments, " ")));
    if (const auto* verb = std::get_if<SystemVerb>(&command.verb)) return host_.run(*verb, arguments);
    run(std::get<SupervisorVerb>(command.verb), arguments);
  } catch (const std::runtime_error& error) {
    log::error(concat(command.origin, ": ", error.what()));
  }
}

void Supervisor::run(SupervisorVerb verb, const Words& arguments) {
  const std::string& last = arguments.back();
  switch (verb) {
    case SupervisorVerb::kClassReset:
      return for_class(last, &Service::reset);
    case SupervisorVerb::kClassRestart:
      return for_class(last, [only_enabled = parse_leading_flag(arguments, "--only-enabled")](Service& service) {
        if (!only_enabled || !service.is_disabled()) service.restart();
      });
    case SupervisorVerb::kClassStart:
      return for_class(last, &Service::start_with_class);
    case SupervisorVerb::kClassStop:
      return for_class(last, &Service::stop);
    case SupervisorVerb::kEnable:
      return find_service(last).enable();
    case SupervisorVerb::kExec:
      return start_and_hold(add_temporary_service(arguments));
    case SupervisorVerb::kExecBackground:
      return add_temporary_service(arguments).start();
    case SupervisorVerb::kExecStart:
      find_service(last).set_oneshot(true);
      return start_and_hold(find_service(last));
    case SupervisorVerb::kRestart:
      if (parse_leading_flag(arguments, "--only-if-running") && !find_service(last).has_process()) return;
      return find_service(last).restart();
    case SupervisorVerb::kSetprop:
      return set_property(arguments[0], last);
    case SupervisorVerb::kStart:
      return find_service(last).start();
    case SupervisorVerb::kStop:
      return find_service(last).stop();
    case SupervisorVerb::kTrigger:
      return queue_.trigger(last);
    case SupervisorVerb::kWait:
      return hold_for_file(arguments);
    case SupervisorVerb::kWaitForProp:
      return holds_.push_back(
          {[this, arguments] { return property_wire::matches(arguments[1], properties_.get(arguments[0])); }});
  }
}

// Java services come last. If their zygote starts along with them, its socket then exists before they connect to it.
void Supervisor::for_each(const std::function<bool(const ServiceSpec&)>& is_chosen,
                          const std::function<void(Service&)>& operation) {
  for (const bool java : {false, true}) {
    for (Service& service : services_) {
      const ServiceSpec& spec = service.spec();
      if (spec.zygote.has_value() != java || !is_chosen(spec)) continue;
      try {
        operation(service);
      } catch (const Error& error) {
        log::error(error.what());
      }
    }
  }
}

void Supervisor::for_class(const std::string& name, const std::function<void(Service&)>& operation) {
  for_each([&](const ServiceSpec& spec) { return std::ranges::count(spec.classes, name) != 0; }, operation);
}

Service& Supervisor::add_temporary_service(const Words& arguments) {
  return services_.emplace_back(parse_exec(arguments), host_, properties_, /*temporary=*/true);
}

void Supervisor::start_and_hold(Service& service) {
  const uint64_t runs = service.runs_ended() + (service.state() == Service::State::kStopping ? 1 : 0);
  service.start();
  holds_.push_back({[&service, runs] {
    return service.runs_ended() > runs || (!service.has_process() && service.state() != Service::State::kWaiting);
  }});
}

void Supervisor::hold_for_file(const Words& arguments) {
  const auto is_over = [this, path = arguments[0], deadline = host_.now() + parse_wait_timeout(arguments)] {
    if (host_.exists(path)) return true;
    if (host_.now() < deadline) return false;
    log::warning(concat("gave up waiting for ", path));
    return true;
  };
  holds_.push_back({is_over, /*polled=*/true});
}

}  // namespace zygote::init
