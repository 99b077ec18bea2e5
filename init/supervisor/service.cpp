#include "init/supervisor/service.h"

#include <array>
#include <csignal>
#include <filesystem>

#include "base/log/log.h"
#include "base/process/wait_status.h"
#include "init/rc/values.h"

namespace zygote::init {
namespace {

constexpr std::chrono::milliseconds kGentleKillGrace{200};
constexpr size_t kFatalFailures = 5;
constexpr std::array kStateNames{"stopped", "waiting", "starting", "running", "stopping", "restarting"};

bool runs_java(const ServiceSpec& service) {
  const std::string program = std::filesystem::path(service.command[0]).filename();
  return service.zygote || program == "java" || program == "zjava";
}

}  // namespace

std::optional<TimePoint> earliest(std::optional<TimePoint> first, std::optional<TimePoint> second) {
  if (first && second) return std::min(*first, *second);
  return first ? first : second;
}

void record_boot_time(const std::string& name, const Host& host, Properties& properties) {
  const std::string property = concat("ro.boottime.", name);
  try {
    if (!properties.all().contains(property)) properties.set(property, concat(host.since_boot().count()));
  } catch (const Error& error) {
    log::warning(concat("cannot set ", property, ": ", error.what()));
  }
}

Service::Service(ServiceSpec spec, Host& host, Properties& properties, bool temporary)
    : spec_(std::move(spec)), host_(host), properties_(properties), temporary_(temporary), disabled_(spec_.disabled) {}

std::string Service::state_name() const { return kStateNames.at(static_cast<size_t>(state_)); }

bool Service::is_available() const {
  if (spec_.oneshot && state_ == State::kStopped) return has_finished_;
  return state_ == State::kRunning && (!spec_.oneshot || spec_.ready);
}

std::chrono::milliseconds Service::stop_grace() const {
  if (spec_.stop_timeout) return *spec_.stop_timeout;
  if (runs_java(spec_)) return kJavaStopGrace;
  return spec_.gentle_kill ? kGentleKillGrace : std::chrono::milliseconds::zero();
}

void Service::start() {
  if (spec_.defective) throw Error(concat("service ", spec_.name, " has errors in its definition at ", spec_.origin));
  if (retired_) throw Error("init is shutting down");
  disabled_ = start_when_enabled_ = false;
  if (state_ == State::kStopping) after_stop_ = AfterStop::kStartAtOnce;
  if (state_ == State::kRestarting) ++restarts_;
  if (!has_process()) begin_run();
}

void Service::start_with_class() {
  start_when_enabled_ = disabled_;
  if (!disabled_) start();
}

void Service::enable() {
  disabled_ = spec_.disabled = false;
  if (start_when_enabled_) start();
}

void Service::restart() {
  if (state_ == State::kStopped)
    start();
  else if (has_process())
    end_process(AfterStop::kRestart);
  disabled_ = false;
}

void Service::stop() {
  reset();
  disabled_ = true;
}

void Service::reset() {
  disabled_ = disabled_ || spec_.disabled;
  start_when_enabled_ = is_failing_ = false;
  if (has_process()) end_process(AfterStop::kStayStopped);
  if (state_ == State::kRestarting || state_ == State::kWaiting) become_stopped();
}

void Service::retire() {
  retired_ = true;
  if (state_ == State::kRestarting || state_ == State::kWaiting) become_stopped();
}

void Service::terminate(std::chrono::milliseconds grace) {
  if (!has_process() || state_ == State::kStopping) return;
  host_.signal(spec_, pid_, SIGTERM);
  deadline_ = host_.now() + grace;
  enter(State::kStopping);
}

void Service::kill() {
  if (!has_process()) return;
  host_.signal(spec_, pid_, SIGKILL);
  deadline_.reset();
  enter(State::kStopping);
}

// An app may give its sign before its proxy has reported the start.
void Service::on_app_started(pid_t app) {
  app_pid_ = app;
  host_.note(spec_, concat("started (pid ", app, ")"));
  if (state_ == State::kStarting && (!spec_.ready || has_given_sign_)) become_running();
}

void Service::on_ready() {
  has_given_sign_ = true;
  if (state_ == State::kStarting && app_pid_ != 0 && cause_of_end_.empty()) become_running();
}

void Service::on_exit(int wait_status) {
  const bool succeeded = wait_status == 0 && cause_of_end_.empty();
  const bool was_asked = state_ == State::kStopping;
  log::write(succeeded || was_asked ? log::Level::kInfo : log::Level::kWarning,
             concat("service ", spec_.name, " (pid ", pid_, ") ", describe_end(wait_status)));
  pid_ = app_pid_ = 0;
  ++runs_ended_;
  has_finished_ = succeeded && !was_asked;
  const std::string cause = cause_of_end_.empty() ? describe_end(wait_status) : cause_of_end_;
  if (succeeded || was_asked) {
    host_.note(spec_, cause);
  } else {
    note_failure(cause);
  }
  if (has_finished_) is_failing_ = false;
  if (retired_ || (was_asked && after_stop_ == AfterStop::kStayStopped)) return become_stopped();

  if (!was_asked) {
    on_unasked_end(succeeded);
  } else if (after_stop_ == AfterStop::kRestart) {
    schedule_restart(succeeded);
  } else {
    ++restarts_;
    return begin_run();
  }
  consequences_.run_onrestart = state_ == State::kRestarting;
}

void Service::on_deadline() {
  if (ready_deadline_ && host_.now() >= *ready_deadline_) give_up_on_readiness();
  if (!deadline_ || host_.now() < *deadline_) return;
  deadline_.reset();
  if (state_ == State::kRestarting) {
    ++restarts_;
    return begin_run();
  }
  if (state_ == State::kStopping) {
    log::warning(concat("service ", spec_.name, " has not stopped in time, and gets SIGKILL"));
  } else if (cause_of_end_.empty()) {
    log::warning(concat("service ", spec_.name, " has timed out"));
    cause_of_end_ = "ran for longer than its timeout_period";
  }
  host_.signal(spec_, pid_, SIGKILL);
}

// The service does not enter kStopping, so its end counts as a failure.
void Service::give_up_on_readiness() {
  const auto waited =
      std::chrono::floor<std::chrono::seconds>(*std::exchange(ready_deadline_, std::nullopt) - started_at_);
  cause_of_end_ = concat("was not ready after ", waited.count(), " s");
  log::warning(concat("service ", spec_.name, ' ', cause_of_end_));
  if (stop_grace().count() > 0) host_.signal(spec_, pid_, SIGTERM);
  deadline_ = earliest(deadline_, host_.now() + stop_grace());
}

void Service::note_failure(const std::string& cause) {
  is_failing_ = true;
  last_failure_ = cause;
  ++failure_count_;
  host_.note(spec_, concat("failed: ", cause));
}

void Service::begin_run() {
  has_finished_ = false;
  if (spec_.after.empty()) return launch();
  deadline_.reset();
  enter(State::kWaiting);
}

ServiceSpec Service::expanded_spec() const {
  const PropertyLookup lookup = properties_.lookup();
  ServiceSpec expanded = spec_;
  for (size_t i = 1; i < expanded.command.size() && !temporary_; ++i) {
    expanded.command[i] = expand(expanded.command[i], lookup);
  }
  for (FileSpec& file : expanded.files) file.path = expand(file.path, lookup);
  if (expanded.ready) expanded.ready->argument = expand(expanded.ready->argument, lookup);
  return expanded;
}

void Service::launch() {
  static uint64_t starts = 0;
  if (state_ == State::kStopped || state_ == State::kWaiting) start_order_ = ++starts;
  has_given_sign_ = false;
  cause_of_end_.clear();
  started_at_ = host_.now();
  try {
    const PropertyLookup lookup = properties_.lookup();
    if (spec_.critical) critical_window_ = parse_critical_window(expand(spec_.critical->window, lookup));
    pid_ = host_.launch(expanded_spec(), lookup);
  } catch (const MissingFile& error) {
    log::error(concat(spec_.origin, ": disabled ", spec_.name, ": ", error.what()));
    ++runs_ended_;
    note_failure(error.what());
    consequences_.ending = spec_.reboot_on_failure;
    return become_disabled();
  } catch (const std::runtime_error& error) {
    log::error(concat(spec_.origin, ": cannot start ", spec_.name, ": ", error.what()));
    ++runs_ended_;
    note_failure(error.what());
    return on_unasked_end(false);
  }
  log::info(concat("service ", spec_.name, " started (pid ", pid_, ")"));
  deadline_ = spec_.timeout ? std::optional(started_at_ + *spec_.timeout) : std::nullopt;
  if (spec_.ready_timeout) ready_deadline_ = started_at_ + *spec_.ready_timeout;
  if (spec_.zygote || spec_.ready) enter(State::kStarting);
  if (spec_.zygote) return;
  on_app_started(pid_);
  if (!spec_.ready) become_running();
}

void Service::end_process(AfterStop after_stop) {
  after_stop_ = after_stop;
  if (stop_grace().count() > 0) return terminate(stop_grace());
  kill();
}

void Service::on_unasked_end(bool succeeded) {
  if (!succeeded) count_failure();
  if (!spec_.oneshot && !consequences_.ending) return schedule_restart(succeeded);
  become_disabled();
}

void Service::count_failure() {
  consequences_.ending = spec_.reboot_on_failure;
  if (!spec_.critical || !critical_window_) return;
  failures_.push_back(host_.now());
  while (failures_.back() - failures_.front() > *critical_window_) failures_.pop_front();
  if (failures_.size() < kFatalFailures) return;
  log::error(concat("critical service ", spec_.name, " has failed ", kFatalFailures, " times in ",
                    critical_window_->count(), " minutes"));
  consequences_.ending = Ending{.kind = Ending::Kind::kReboot, .target = spec_.critical->target, .is_failure = true};
}

void Service::schedule_restart(bool succeeded) {
  deadline_ = started_at_ + (succeeded ? spec_.restart_period : std::max(spec_.restart_period, kDefaultRestartPeriod));
  enter(State::kRestarting);
}

void Service::become_running() {
  is_failing_ = false;
  if (spec_.ready) host_.note(spec_, "ready");
  if (!temporary_) record_boot_time(spec_.name, host_, properties_);
  enter(State::kRunning);
}

void Service::become_disabled() {
  disabled_ = true;
  become_stopped();
}

void Service::become_stopped() {
  deadline_.reset();
  host_.release(spec_);
  enter(State::kStopped);
}

void Service::enter(State state) {
  state_ = state;
  if (state != State::kStarting) ready_deadline_.reset();
  const std::string property = state_property(spec_.name);
  if (!temporary_ && properties_.get(property) != state_name()) properties_.set(property, state_name());
}

}  // namespace zygote::init
