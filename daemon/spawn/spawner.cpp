#include "daemon/spawn/spawner.h"

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/log/log.h"
#include "base/text.h"
#include "daemon/policy/request_error.h"
#include "daemon/spawn/shared_fit.h"

namespace zygote {
namespace {

constexpr unsigned kMaxAttempts = 5;
constexpr size_t kMaxEarlySignals = 64;

bool is_closed_socket(const std::exception& error) {
  const auto* failed_call = dynamic_cast<const SystemError*>(&error);
  return failed_call != nullptr && (failed_call->code() == EPIPE || failed_call->code() == ECONNRESET);
}

// Leaves the request's `java` set only if the command needs a process of its own.
void place_java_command(AdmittedRequest& admitted, const Config& config) {
  SpawnRequest& request = admitted.request;
  if (std::optional<Program> program = program_for_shared_template(request, admitted.directory(), config)) {
    request.program = *std::move(program);
    request.java.clear();
    return;
  }
  request.program = {.target = "java", .arguments = request.java};  // as `zygotectl ps` is to show it
  // Only ambient capabilities survive the exec() that every such command needs.
  Specialization& wanted = request.specialization;
  if (wanted.capabilities) wanted.ambient_capabilities = wanted.capabilities;
}

}  // namespace

Spawner::Spawner(TemplateHost& host, TemplateKeeper& keeper, Events events)
    : scheduler_(host.scheduler()),
      keeper_(keeper),
      events_(std::move(events)),
      supply_(host, keeper, [this] { serve_queue(); }),
      exact_supply_(host, keeper, [this] { serve_queue(); }),
      planner_(scheduler_, keeper.config()),
      pool_(scheduler_),
      failure_timer_(scheduler_) {}

Spawner::~Spawner() {
  for (auto& [id, app] : running_) app.end_or_disown();
}

std::optional<FreshProbe> Spawner::probe() {
  const Moment moment = next_moment();
  keeper_.check();
  if (keeper_.serving() == nullptr) return std::nullopt;
  return FreshProbe{.moment = moment, .time = scheduler_.now()};
}

void Spawner::await_template(const std::shared_ptr<Callback>& callback) {
  if (keeper_.serving() != nullptr || keeper_.has_failed()) return (*callback)();
  std::erase_if(awaiting_template_, std::mem_fn(&std::weak_ptr<Callback>::expired));
  awaiting_template_.push_back(callback);
}

std::optional<std::string> Spawner::why_unavailable() const {
  if (keeper_.serving() != nullptr && !is_stopping_) return std::nullopt;
  return keeper_.has_failed() ? keeper_.last_error() : "the template is not ready";
}

// A probe and the spawn right after it belong to one command. Dating the spawn from the probe saves a second look at
// every file.
Moment Spawner::arrival_of(const AdmittedRequest& admitted) const {
  constexpr std::chrono::milliseconds kSameCommand{5};
  const bool follows_probe = admitted.probe && scheduler_.now() - admitted.probe->time <= kSameCommand;
  return follows_probe ? admitted.probe->moment : next_moment();
}

Spawner::AppId Spawner::spawn(AdmittedRequest admitted) {
  const Config& config = keeper_.config();
  if (is_stopping_) throw RequestError(ErrorCode::kUnavailable, "the daemon is stopping");
  if (app_count() >= config.max_apps) {
    throw RequestError(ErrorCode::kLimit, concat("the daemon has ", config.max_apps, " apps (max_apps)"));
  }
  if (!queue_.empty() && queue_.size() >= config.max_queue) {
    throw RequestError(ErrorCode::kLimit, concat(queue_.size(), " requests are waiting already (max_queue)"));
  }
  const Moment arrival = arrival_of(admitted);
  if (!admitted.request.java.empty()) place_java_command(admitted, config);
  Preparation preparation = planner_.prepare(admitted, config);
  const AppId id = next_id_++;
  const PendingApp& app = pending_.try_emplace(id, std::move(admitted), std::move(preparation), arrival).first->second;
  if (!app.admitted.request.java.empty()) {
    start_java_command(id);
    return id;
  }
  queue_.push_back(id);
  serve_queue();
  return id;
}

void Spawner::enable_pool(bool is_enabled) {
  if (std::exchange(is_pool_enabled_, is_enabled) == is_enabled) return;
  pool_.fill_from(keeper_.serving(), is_enabled ? keeper_.config().spares : 0);
}

void Spawner::on_template_changed() {
  Template* const source = keeper_.serving();
  const pid_t pid = source != nullptr ? source->pid() : 0;
  if (std::exchange(pool_source_, pid) != pid) {
    pool_.fill_from(source, is_pool_enabled_ ? keeper_.config().spares : 0);
    exact_supply_.drop();
  }
  supply_.on_template_changed();
  serve_queue();
  for (const std::weak_ptr<Callback>& waiter : std::exchange(awaiting_template_, {})) {
    if (const std::shared_ptr<Callback> callback = waiter.lock()) await_template(callback);
  }
}

void Spawner::serve_queue() {
  do {
    // seek() may drop the template, so the requests that arrived in time for it must take it first.
    if (!match_with_templates()) {
      supply_.seek();
      match_with_templates();
    }
    const auto waits_for_exact = [this](AppId id) {
      return pending_.at(id).needs_exact_template && !pending_.at(id).source;
    };
    if (std::ranges::any_of(queue_, waits_for_exact)) {
      exact_supply_.seek();
      match_with_templates();
    }
  } while (!queue_.empty() && serve_first());
}

// Returns whether every request in the queue has a template now.
bool Spawner::match_with_templates() {
  bool all_have_one = true;
  for (const AppId id : queue_) {
    PendingApp& app = pending_.at(id);
    if (app.source) continue;
    app.source = template_for(app);
    const auto difference = app.source && !app.needs_exact_template ? app.difference_from_source() : std::nullopt;
    if (difference) {
      log::debug(concat(app_name(app.admitted.request), " gets the exact template: it differs in ", *difference));
      app.needs_exact_template = true;
      app.source = template_for(app);
    }
    if (!app.source) all_have_one = false;
  }
  return all_have_one;
}

std::shared_ptr<Template> Spawner::template_for(const PendingApp& app) const {
  return app.needs_exact_template ? exact_supply_.template_for(app.arrival) : supply_.template_for(app.arrival);
}

// Returns false if the first request has to wait.
bool Spawner::serve_first() {
  const AppId id = queue_.front();
  PendingApp& app = pending_.at(id);
  if (!app.source) {
    const std::optional<std::string> failure =
        app.needs_exact_template ? exact_supply_.failure_for(app.arrival) : supply_.failure_for(app.arrival);
    if (!failure) return false;
    report_failure_later(id, {ErrorCode::kUnavailable, *failure});
  } else if (app.source->resolved().checkpoint && !app.admitted.may_use_checkpoint) {
    report_failure_later(id, {ErrorCode::kDenied, R"(your entry of "allow" does not have "checkpoint")"});
  } else if (app.source->is_backlogged([this] { serve_queue(); })) {
    return false;
  } else {
    try {
      hand_to_child(id);
    } catch (const std::exception& error) {
      app.child.reset();
      const std::shared_ptr<Template> source = std::move(app.source);
      // A dying template closes its socket before it can be reaped. The request waits until it has been replaced.
      if (is_closed_socket(error)) return template_for(app) != source;
      report_failure_later(id, {ErrorCode::kSpawnFailed, error.what()});
    }
  }
  queue_.pop_front();
  return true;
}

Child::Events Spawner::events_of(AppId id) {
  return {.started = [this, id] { on_started(id); },
          .failed = [this, id](const ChildFailure& failure) { on_failed(id, failure); },
          .exited = [this, id](const ProcessEnd& end) { on_exited(id, end); }};
}

// Such a command needs no template, so it passes the queue.
void Spawner::start_java_command(AppId id) {
  try {
    java_services_.value().start(id, pending_.at(id), events_of(id));
  } catch (const std::exception& error) {
    report_failure_later(id, {ErrorCode::kSpawnFailed, error.what()});
  }
}

void Spawner::forget_java_command(AppId id, bool has_run) {
  if (java_services_) java_services_->forget(id, has_run && !is_stopping_);
}

void Spawner::hand_to_child(AppId id) {
  PendingApp& app = pending_.at(id);
  const SpawnRequest& request = app.admitted.request;
  const Plan* const plan = app.preparation.plan.get();
  const Child::Events events = events_of(id);
  // A spare may hold pages that only an earlier app needed. A request that watches the heap wants a report, which would
  // count them.
  if (app.source.get() == keeper_.serving() && plan == nullptr && !request.watch_heap) app.child = pool_.take();
  if (!app.child) app.child = app.source->fork(plan != nullptr ? *plan : Plan{}, events);
  if (app.attempts++ == 0) app.records = plan == nullptr && keeper_.wants_recording(request.program.target);
  if (!app.source->resolved().spec.learns()) app.records = false;
  app.assign_to_child(log_socket_, events);
}

void Spawner::on_started(AppId id) {
  RunningApp& app = running_.try_emplace(id, scheduler_, std::move(pending_.extract(id).mapped())).first->second;
  ++hits_;
  if (app.is_contained()) contained_sessions_.insert(app.pid());
  log::debug(concat("app ", app.pid(), " started: ", app.info().command.front()));
  const auto tell_caller = app.is_detached() ? std::exchange(app.tell_caller, nullptr) : app.tell_caller;
  if (tell_caller) tell_caller(StartedReply{app.pid()});
  publish(app, std::nullopt);
}

void Spawner::on_failed(AppId id, const ChildFailure& failure) {
  PendingApp& app = pending_.at(id);
  app.child.reset();
  if (failure.template_hangs && app.source) app.source->kill();
  app.source.reset();
  if (app.preparation.cgroup && app.preparation.cgroup->usage().ran_out_of_memory) {
    report_failure(id, {ErrorCode::kSpawnFailed, "cannot start the app: the memory limit is too low"});
  } else if (failure.may_retry && app.admitted.request.java.empty() && app.attempts < kMaxAttempts) {
    queue_.push_front(id);
  } else {
    log::write_lines(log::Level::kWarning, failure.message);
    report_failure(id, {ErrorCode::kSpawnFailed, failure.message});
  }
  serve_queue();
}

void Spawner::on_exited(AppId id, const ProcessEnd& end) {
  RunningApp& app = running_.at(id);
  log::debug(concat("app ", app.pid(), ' ', end.describe()));
  if (app.records()) keeper_.learn();
  forget_java_command(id, true);
  contained_sessions_.erase(app.pid());
  const ExitedReply reply = app.describe_end(end);
  std::unique_ptr<Cgroup> cgroup = app.take_cgroup();
  if (!cgroup) return report_end(id, reply);
  planner_.retire(std::move(cgroup), [this, id, reply, pid = app.pid()](const CgroupUsage& usage) {
    if (usage.was_killed_by_outer_oom) {
      log::warning(concat("the kernel killed a process of app ", pid,
                          ", which was within its limits: the machine or the daemon's cgroup ran out of memory"));
    }
    report_end(id, with_cgroup_usage(reply, usage));
  });
}

void Spawner::report_end(AppId id, const ExitedReply& end) {
  publish(running_.at(id), end);
  events_.app_ending();
  const auto entry = running_.extract(id);
  if (entry.mapped().tell_caller) entry.mapped().tell_caller(end);
  events_.app_ended();
  pool_.note_app_ended();
}

void Spawner::report_failure(AppId id, const ErrorReply& error) {
  events_.app_ending();
  forget_java_command(id, false);
  // The caller may have abandoned the request while its failure waited to be reported.
  if (const auto entry = pending_.extract(id)) {
    PendingApp& app = entry.mapped();
    planner_.retire(std::move(app.preparation.cgroup));
    app.admitted.tell_caller(error);
  }
  events_.app_ended();
}

void Spawner::report_failure_later(AppId id, ErrorReply error) {
  unreported_failures_.emplace_back(id, std::move(error));
  failure_timer_.start({}, [this] {
    for (const auto& [failed_id, reply] : std::exchange(unreported_failures_, {})) report_failure(failed_id, reply);
  });
}

void Spawner::proceed(AppId id) {
  const auto running = running_.find(id);
  if (running == running_.end()) return;
  running->second.proceed();
  if (is_stopping_) events_.app_ended();  // The daemon may have stayed only for this.
}

void Spawner::signal(AppId id, const SignalRequest& signal) {
  if (const auto running = running_.find(id); running != running_.end()) return running->second.signal(signal);
  const auto pending = pending_.find(id);
  if (pending == pending_.end()) return;
  std::vector<SignalRequest>& early = pending->second.early_signals;
  if (early.size() < kMaxEarlySignals) early.push_back(signal);
}

void Spawner::abandon(AppId id) {
  if (const auto running = running_.find(id); running != running_.end()) {
    RunningApp& app = running->second;
    app.tell_caller = nullptr;
    if (!app.is_detached()) app.end_with(SIGKILL);
  } else if (const auto pending = pending_.extract(id)) {
    planner_.retire(std::move(pending.mapped().preparation.cgroup));
    std::erase(queue_, id);
    forget_java_command(id, false);
  }
}

bool Spawner::kill(pid_t pid, int signal, const Visibility& is_visible) {
  for (auto& [id, app] : running_) {
    if (app.pid() != pid || !is_visible(app.requester())) continue;
    if (signal == SIGTERM || signal == SIGKILL) {
      app.end_with(signal);
    } else {
      app.signal({.signal = signal});
    }
    return true;
  }
  return false;
}

// A stopped app handles the signal only once it continues.
void Spawner::end_attached_apps(int signal) {
  for (const auto& [id, app] : pending_) {
    if (!app.admitted.request.detach && !app.admitted.request.may_outlive_daemon())
      this->signal(id, {.signal = signal});
  }
  for (auto& [id, app] : running_) {
    if (app.is_detached() || app.outlives_daemon()) continue;
    app.end_with(signal);
    app.signal({.signal = SIGCONT});
  }
}

void Spawner::subscribe(std::weak_ptr<Subscriber> subscriber) {
  std::erase_if(subscribers_, std::mem_fn(&std::weak_ptr<Subscriber>::expired));
  subscribers_.push_back(std::move(subscriber));
}

void Spawner::publish(const RunningApp& app, const std::optional<ExitedReply>& end) {
  if (subscribers_.empty()) return;
  const AppInfo info = app.info();
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const EventReply event{
      .time_ms = static_cast<uint64_t>(now), .pid = info.pid, .uid = info.uid, .name = info.name, .end = end};
  for (const std::weak_ptr<Subscriber>& each : subscribers_) {
    if (const std::shared_ptr<Subscriber> subscriber = each.lock()) (*subscriber)(app.requester(), event);
  }
}

std::vector<AppInfo> Spawner::list(const Visibility& is_visible) const {
  std::vector<AppInfo> infos;
  for (const auto& [id, app] : running_) {
    if (is_visible(app.requester())) infos.push_back(app.info());
  }
  return infos;
}

// An app may log before we have read that it started.
std::optional<std::string> Spawner::name_of(pid_t pid) const {
  for (const auto& [id, app] : running_) {
    if (app.pid() == pid) return app.info().name;
  }
  for (const auto& [id, app] : pending_) {
    if (pid != 0 && app.child && app.child->pid() == pid) return app_name(app.admitted.request);
  }
  return std::nullopt;
}

size_t Spawner::apps_requested_by(uid_t requester) const {
  return static_cast<size_t>(
      std::ranges::count(pending_, requester, [](const auto& entry) { return entry.second.admitted.requester; }) +
      std::ranges::count(running_, requester, [](const auto& entry) { return entry.second.requester(); }));
}

bool Spawner::contains(pid_t pid) const {
  return (!contained_sessions_.empty() && contained_sessions_.contains(::getsid(pid))) ||
         planner_.is_in_app_cgroup(pid);
}

bool Spawner::has_waiting_callers() const {
  return !pending_.empty() || std::ranges::any_of(running_, [](const auto& entry) {
    const RunningApp& app = entry.second;
    return app.tell_caller && (!app.outlives_daemon() || app.awaits_proceed());
  });
}

}  // namespace zygote
