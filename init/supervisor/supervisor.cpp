#include "init/supervisor/supervisor.h"

#include <algorithm>

#include "base/error.h"
#include "base/log/log.h"
#include "base/text.h"
#include "init/rc/values.h"

namespace zygote::init {
namespace {

constexpr std::chrono::milliseconds kPollInterval{10};

}  // namespace

Supervisor::Supervisor(Script script, Host& host, Properties& properties)
    : host_(host), properties_(properties), queue_(std::move(script.actions), properties) {
  record_boot_time("init", host, properties);
  keep_zygotes_for_shutdown(script.services);
  for (ServiceSpec& spec : script.services) services_.emplace_back(std::move(spec), host, properties);
}

bool Supervisor::step() {
  if (settle_services()) return true;
  return shutdown_ ? step_shutdown() : run_next_command();
}

std::optional<TimePoint> Supervisor::next_deadline() const {
  std::optional<TimePoint> deadline = next_shutdown_deadline();
  for (const Service& service : services_) deadline = earliest(deadline, service.deadline());
  if (std::ranges::any_of(holds_, &Hold::polled)) deadline = earliest(deadline, host_.now() + kPollInterval);
  return deadline;
}

const Service* Supervisor::awaited_by(const Service& service) const {
  for (const Service& other : services_) {
    if (std::ranges::count(service.spec().after, other.spec().name) != 0 && !other.is_available()) return &other;
  }
  return nullptr;
}

void Supervisor::on_app_started(pid_t proxy, pid_t app) {
  const auto service = std::ranges::find(services_, proxy, &Service::pid);
  if (service != services_.end()) service->on_app_started(app);
}

void Supervisor::on_ready(pid_t pid) {
  const auto service = std::ranges::find(services_, pid, &Service::pid);
  if (service != services_.end()) service->on_ready();
}

void Supervisor::on_start_failed(pid_t pid, const std::string& cause) {
  const auto service = std::ranges::find(services_, pid, &Service::pid);
  if (service != services_.end()) service->on_start_failed(cause);
}

void Supervisor::on_exit(pid_t pid, int wait_status) {
  const auto service = std::ranges::find(services_, pid, &Service::pid);
  if (service != services_.end()) service->on_exit(wait_status);
}

void Supervisor::set_property(const std::string& name, const std::string& value) {
  if (name.starts_with(kControlPropertyPrefix)) return control(name.substr(kControlPropertyPrefix.size()), value);
  if (name.starts_with(kStatePropertyPrefix)) throw Error(concat(name, " is set by init alone"));
  std::optional<Ending> ending;
  if (name == "sys.powerctl") {
    ending = parse_power_control(value);
    if (!ending) throw Error("sys.powerctl takes shutdown or reboot[,TARGET]");
  }
  properties_.set(name, value);
  drop_finished_holds();
  if (ending) shut_down(*ending);
}

// Acts on the services that have ended or reached a deadline. Returns true if it ran onrestart commands or ended a
// wait. That may have changed services that it had already looked at, so the caller must call it again.
bool Supervisor::settle_services() {
  bool acted = false;
  const auto follow_up = [&](Service& service) {
    const Service::Consequences consequences = service.take_consequences();
    if (consequences.ending) {
      shut_down(*consequences.ending);
    } else if (consequences.run_onrestart && !shutdown_) {
      for (const Command& command : service.spec().on_restart) run(command);
      acted = true;
    }
  };
  // The onrestart commands of all services run before on_deadline() restarts any service.
  std::ranges::for_each(services_, follow_up);
  for (Service& service : services_) service.on_deadline();
  if (launch_waiting_services()) acted = true;
  std::ranges::for_each(services_, follow_up);

  // A hold may refer to a temporary service, so the hold must be dropped before that service is removed.
  drop_finished_holds();
  services_.remove_if([](const Service& service) { return service.is_temporary() && !service.has_process(); });
  return acted;
}

bool Supervisor::launch_waiting_services() {
  bool launched = false;
  for (Service& service : services_) {
    if (service.state() != Service::State::kWaiting || awaited_by(service) != nullptr) continue;
    service.on_others_ready();
    launched = true;
  }
  return launched;
}

bool Supervisor::run_next_command() {
  const Command* command = holds_.empty() ? queue_.next() : nullptr;
  if (command != nullptr) run(*command);
  return command != nullptr;
}

void Supervisor::drop_finished_holds() {
  std::erase_if(holds_, [](const Hold& hold) { return hold.is_over(); });
}

void Supervisor::control(const std::string& verb, const std::string& name) {
  Service& service = find_service(name);
  if (verb == "start") return service.start();
  if (verb == "stop") return service.stop();
  if (verb == "restart") return service.restart();
  if (verb == "oneshot_on" || verb == "oneshot_off") return service.set_oneshot(verb.ends_with("_on"));
  if (verb == "sigstop_on" || verb == "sigstop_off") return service.set_sigstop(verb.ends_with("_on"));
  throw Error(concat("there is no control ctl.", verb));
}

Service& Supervisor::find_service(const std::string& name) {
  for (Service& service : services_) {
    if (service.spec().name == name && !service.is_temporary()) return service;
  }
  throw Error(concat("there is no service \"", name, '"'));
}

}  // namespace zygote::init
