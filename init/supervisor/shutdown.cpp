// This file decides in which sequence a shutdown starts and ends services, and how long it waits for them.

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/log/log.h"
#include "base/text.h"
#include "init/supervisor/supervisor.h"
#include "protocol/init/inherited.h"

namespace zygote::init {
namespace {

// Services of a higher rank end first. A Java service ranks above the programs, because its zygote is one of them, and
// passes signals on to it.
int shutdown_rank(const Service& service) {
  return (service.spec().stops_last ? 0 : 2) + (service.spec().zygote ? 1 : 0);
}

void terminate_for_shutdown(Service& service) {
  service.terminate(service.spec().stop_timeout.value_or(Supervisor::kShutdownGrace));
}

// Returns the name of the socket that a Java service connects to. `zygote` is the argument of its option `zygote`.
std::string control_socket_name(const std::string& zygote) {
  if (zygote.find('/') == std::string::npos) return concat(zygote, kControlSocketSuffix);
  return std::filesystem::path(zygote).filename();
}

}  // namespace

void Supervisor::shut_down(Ending ending) {
  if (shutdown_) return;
  log::info("shutting down");
  shutdown_ = Shutdown{.ending = std::move(ending), .began = host_.now()};
  holds_.clear();
  queue_.begin_shutdown();
  start_critical_services();
}

void Supervisor::hurry_shutdown() {
  retire_services();
  for (Service& service : services_) service.kill();
}

std::optional<Ending> Supervisor::ended() const {
  if (!shutdown_ || !shutdown_->actions_are_over || std::ranges::any_of(services_, &Service::has_process)) {
    return std::nullopt;
  }
  return shutdown_->ending;
}

// Makes the zygote of each `shutdown critical` Java service `shutdown critical` too, because a Java service can neither
// start without its zygote nor outlive it.
void Supervisor::keep_zygotes_for_shutdown(std::vector<ServiceSpec>& services) {
  for (const ServiceSpec& app : services) {
    if (!app.zygote || !app.stops_last) continue;
    const std::string socket = control_socket_name(*app.zygote);
    for (ServiceSpec& service : services) {
      if (std::ranges::count(service.sockets, socket, &SocketSpec::name) != 0) service.stops_last = true;
    }
  }
}

void Supervisor::start_critical_services() {
  for_each(&ServiceSpec::stops_last, [this](Service& service) {
    if (service.state() == Service::State::kRunning) return;
    service.start();
    shutdown_->started.push_back(&service);
    // A service that is being stopped starts again only once its old process has ended, so the `shutdown` actions wait
    // for that.
    holds_.push_back({[&service] { return service.state() != Service::State::kStopping; }});
  });
  drop_finished_holds();
}

bool Supervisor::step_shutdown() {
  shutdown_->last_step = host_.now();
  if (!shutdown_->actions_are_over) {
    if (shutdown_->last_step < shutdown_->began + kShutdownGrace) {
      if (run_next_command()) return true;
      if (!holds_.empty()) return false;
    }
    retire_services();
  }
  terminate_next_services();
  return false;
}

void Supervisor::retire_services() {
  shutdown_->actions_are_over = true;
  holds_.clear();
  for (Service& service : services_) service.retire();
}

// Returns whether a service that comes `after` this one is still running.
bool Supervisor::is_needed(const Service& service) const {
  return std::ranges::any_of(services_, [&](const Service& other) {
    return other.has_process() && std::ranges::count(other.spec().after, service.spec().name) != 0;
  });
}

void Supervisor::terminate_next_services() {
  const auto next = std::ranges::max_element(services_, {}, [this](const Service& service) {
    return std::tuple(service.has_process(), !service.spec().stops_last, !is_needed(service), shutdown_rank(service),
                      service.start_order());
  });
  if (next == services_.end()) return;
  const auto elapsed = shutdown_->last_step - shutdown_->began;
  // A service that was started for the shutdown needs time to do what it was started for.
  if (next->spec().stops_last && elapsed < kShutdownGrace &&
      std::ranges::any_of(shutdown_->started, &Service::has_process)) {
    return;
  }
  if (elapsed < kOneAtATimePeriod) return terminate_for_shutdown(*next);
  for (Service& service : services_) {
    if (shutdown_rank(service) == shutdown_rank(*next)) terminate_for_shutdown(service);
  }
}

std::optional<TimePoint> Supervisor::next_shutdown_deadline() const {
  if (!shutdown_ || ended()) return std::nullopt;
  for (const std::chrono::seconds period : {kShutdownGrace, kOneAtATimePeriod}) {
    if (shutdown_->last_step < shutdown_->began + period) return shutdown_->began + period;
  }
  return std::nullopt;
}

}  // namespace zygote::init
