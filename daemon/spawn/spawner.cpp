#include "daemon/spawn/spawner.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "daemon/base/log.h"
#include "protocol/error.h"
#include "protocol/text.h"
#include "runtime/process/procfs.h"

namespace zygote {
namespace {

// The template forks one at a time, and its socket holds only so many requests.
constexpr size_t kMaxStartingAtOnce = 32;
constexpr unsigned kMaxAttempts = 5;
constexpr size_t kMaxEarlySignals = 64;

const std::string& app_name(const SpawnRequest& request) {
  return request.nice_name.empty() ? request.program.target : request.nice_name;
}

void set_variable(std::vector<std::string>& environment, const std::string& assignment) {
  const std::string prefix = assignment.substr(0, assignment.find('=') + 1);
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(prefix); });
  environment.push_back(assignment);
}

Assignment make_assignment(const SpawnRequest& request, const TemplateDesign& design, bool record) {
  Assignment assignment{request, record};
  std::vector<std::string>& class_path = assignment.request.program.class_path;
  class_path.insert(class_path.begin(), design.later_class_path.begin(), design.later_class_path.end());
  if (class_path.empty() && design.spec.class_path.empty() && request.program.mode == LaunchMode::kClass) {
    class_path.emplace_back();  // the app's directory, as under java
  }
  return assignment;
}

ExitedReply to_reply(const ProcessEnd& end) {
  if (WIFEXITED(end.wait_status)) return {.status = WEXITSTATUS(end.wait_status)};
  return {.signal = WTERMSIG(end.wait_status)};
}

}  // namespace

Spawner::Spawner(EventLoop& loop, Reaper& reaper, TemplateKeeper& keeper, Callback app_ended)
    : loop_(loop),
      reaper_(reaper),
      keeper_(keeper),
      app_ended_(std::move(app_ended)),
      pool_(loop, reaper),
      failure_timer_(loop) {}

Spawner::~Spawner() {
  for (auto& [id, app] : apps_) {
    if (app.started && app.order.request.detach) app.child->process()->disown();
  }
}

Spawner::AppId Spawner::spawn(Order order) {
  const AppId id = next_id_++;
  if (app_log_) set_variable(order.request.environment, app_log_->variable());
  apps_.emplace(id, App{.order = std::move(order)});
  queue_.push_back(id);
  serve_queue();
  return id;
}

void Spawner::on_template_changed() {
  TemplateProcess* const source = keeper_.serving();
  const pid_t pid = source != nullptr ? source->pid() : 0;
  if (std::exchange(pool_source_, pid) != pid) pool_.fill_from(source, keeper_.config().spares);
  // A file that changed during the boot may have been read before the change, and a waiting caller came after it.
  if (!queue_.empty() && source != nullptr) keeper_.check();
  serve_queue();
}

void Spawner::open_app_log(const std::string& path) {
  const auto name_of = [this](pid_t pid) -> std::optional<std::string> {
    for (const auto& [id, app] : apps_) {
      if (app.child && app.child->process() && app.child->process()->pid() == pid) return app_name(app.order.request);
    }
    return std::nullopt;
  };
  try {
    app_log_.emplace(loop_, path, name_of);
  } catch (const Error& error) {
    log::warning(concat("apps cannot write to this log: ", error.what()));
  }
}

void Spawner::serve_queue() {
  while (!queue_.empty() &&
         (keeper_.has_failed() || (keeper_.serving() != nullptr && starting_ < kMaxStartingAtOnce))) {
    const AppId id = queue_.front();
    queue_.pop_front();
    if (keeper_.has_failed()) {
      fail_later(id, {ErrorCode::kUnavailable, keeper_.last_error()});
      continue;
    }
    try {
      hand_to_child(id, *keeper_.serving());
    } catch (const std::exception& error) {
      apps_.at(id).child.reset();
      fail_later(id, {ErrorCode::kSpawnFailed, error.what()});
    }
  }
}

void Spawner::hand_to_child(AppId id, TemplateProcess& source) {
  App& app = apps_.at(id);
  const Order& order = app.order;
  const Child::Events events{.started = [this, id] { on_started(id); },
                             .failed = [this, id](const ChildFailure& failure) { on_failed(id, failure); },
                             .exited = [this, id](const ProcessEnd& end) { on_exited(id, end); }};
  if (!order.plan) app.child = pool_.take();
  if (!app.child)
    app.child = std::make_unique<Child>(loop_, reaper_, source.fork(order.plan ? *order.plan : Plan{}), events);
  if (app.attempts++ == 0) app.records = !order.plan && keeper_.wants_recording(order.request.program.target);
  app.child->assign(make_assignment(order.request, source.design(), app.records), order.descriptors, events);
  ++starting_;
}

void Spawner::on_started(AppId id) {
  App& app = apps_.at(id);
  --starting_;
  ++hits_;
  app.started = std::chrono::steady_clock::now();
  app.order.descriptors.clear();
  app.order.request.environment = {};
  const pid_t pid = app.child->process()->pid();
  log::debug(concat("app ", pid, " started: ", app.order.request.program.target));
  for (const SignalRequest& early : std::exchange(app.early_signals, {})) signal(id, early);
  const auto tell_caller =
      app.order.request.detach ? std::exchange(app.order.tell_caller, nullptr) : app.order.tell_caller;
  if (tell_caller) tell_caller(StartedReply{pid});
  serve_queue();
}

// None of the program has run, so trying again cannot run it twice.
void Spawner::on_failed(AppId id, const ChildFailure& failure) {
  App& app = apps_.at(id);
  --starting_;
  app.child.reset();
  if (failure.was_accident && app.attempts < kMaxAttempts) {
    queue_.push_front(id);
  } else {
    log::warning(failure.message);
    finish(id, ErrorReply{ErrorCode::kSpawnFailed, failure.message});
  }
  serve_queue();
}

void Spawner::on_exited(AppId id, const ProcessEnd& end) {
  App& app = apps_.at(id);
  log::debug(concat("app ", app.child->process()->pid(), ' ', end.describe()));
  if (app.records) keeper_.learn();
  finish(id, to_reply(end));
  pool_.note_app_ended();
}

void Spawner::finish(AppId id, const Reply& reply) {
  if (app_log_) app_log_->drain();
  const auto entry = apps_.extract(id);
  if (entry && entry.mapped().order.tell_caller) entry.mapped().order.tell_caller(reply);
  app_ended_();
}

void Spawner::fail_later(AppId id, ErrorReply error) {
  failed_.emplace_back(id, std::move(error));
  failure_timer_.start({}, [this] {
    for (const auto& [failed_id, reply] : std::exchange(failed_, {})) finish(failed_id, reply);
  });
}

void Spawner::signal(AppId id, const SignalRequest& signal) {
  const auto found = apps_.find(id);
  if (found == apps_.end()) return;
  App& app = found->second;
  if (app.started) {
    signal.group ? app.child->process()->signal_group(signal.signal) : app.child->process()->signal(signal.signal);
  } else if (app.early_signals.size() < kMaxEarlySignals) {
    app.early_signals.push_back(signal);
  }
}

void Spawner::abandon(AppId id) {
  const auto found = apps_.find(id);
  if (found == apps_.end()) return;
  App& app = found->second;
  app.order.tell_caller = nullptr;
  if (app.started) {
    if (!app.order.request.detach) app.child->process()->signal(SIGKILL);
    return;
  }
  if (app.child) --starting_;
  std::erase(queue_, id);
  apps_.erase(found);
  serve_queue();
}

bool Spawner::kill(pid_t pid, int signal) {
  for (auto& [id, app] : apps_) {
    if (!app.started || app.child->process()->pid() != pid) continue;
    app.child->process()->signal(signal);
    return true;
  }
  return false;
}

void Spawner::signal_attached_apps(int signal) {
  for (auto& [id, app] : apps_) {
    if (!app.order.request.detach) this->signal(id, {.signal = signal});
  }
}

bool Spawner::has_attached_apps() const {
  return std::ranges::any_of(apps_, [](const auto& entry) { return entry.second.order.tell_caller != nullptr; });
}

std::vector<AppInfo> Spawner::list() const {
  std::vector<AppInfo> infos;
  for (const auto& [id, app] : apps_) {
    if (!app.started) continue;
    const SpawnRequest& request = app.order.request;
    const pid_t pid = app.child->process()->pid();
    const MemoryUse memory = memory_use(pid);
    AppInfo info{.pid = pid,
                 .uid = app.order.uid,
                 .name = app_name(request),
                 .command = {request.program.target},
                 .detached = request.detach,
                 .uptime_ms = static_cast<uint64_t>((std::chrono::steady_clock::now() - *app.started) /
                                                    std::chrono::milliseconds(1)),
                 .private_kb = memory.private_kb,
                 .shared_kb = memory.shared_kb};
    info.command.insert(info.command.end(), request.program.arguments.begin(), request.program.arguments.end());
    infos.push_back(std::move(info));
  }
  return infos;
}

}  // namespace zygote
