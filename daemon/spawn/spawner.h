#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "daemon/spawn/app_log.h"
#include "daemon/spawn/child.h"
#include "daemon/spawn/spare_pool.h"
#include "daemon/template/template_keeper.h"
#include "protocol/messages.h"

namespace zygote {

// A request that has been checked and admitted.
struct Order {
  SpawnRequest request;
  std::vector<UniqueFd> descriptors;
  std::unique_ptr<const Plan> plan;  // null leaves the child as the template is, so that a spare can serve
  uid_t uid = 0;
  // Gets an ErrorReply, or a StartedReply and then, unless the app is detached, an ExitedReply. Never during spawn().
  std::function<void(const Reply&)> tell_caller;
};

// Turns orders into apps, and keeps them until they end.
class Spawner {
 public:
  using AppId = uint64_t;

  // `app_ended` is called whenever one is forgotten.
  Spawner(EventLoop& loop, Reaper& reaper, TemplateKeeper& keeper, Callback app_ended);
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner();

  // Call TemplateKeeper::check() first.
  AppId spawn(Order order);
  // A signal for an app that has yet to start waits until it has.
  void signal(AppId id, const SignalRequest& signal);
  // The caller has gone: tells it no more, and kills its app unless that is running detached.
  void abandon(AppId id);
  // False if no app has this pid.
  bool kill(pid_t pid, int signal);
  void signal_attached_apps(int signal);

  void on_template_changed();
  // Gives later apps a socket to the daemon's log. If that fails, they log to the journal or their standard error.
  void open_app_log(const std::string& path);

  [[nodiscard]] std::vector<AppInfo> list() const;
  [[nodiscard]] size_t app_count() const { return apps_.size(); }
  [[nodiscard]] bool has_attached_apps() const;
  [[nodiscard]] uint64_t hits() const { return hits_; }
  [[nodiscard]] std::vector<int> spare_pids() const { return pool_.thawed_pids(); }

 private:
  struct App {
    Order order;
    std::unique_ptr<Child> child;
    std::optional<std::chrono::steady_clock::time_point> started;
    std::vector<SignalRequest> early_signals;
    unsigned attempts = 0;
    bool records = false;
  };

  void serve_queue();
  void hand_to_child(AppId id, TemplateProcess& source);
  void on_started(AppId id);
  void on_failed(AppId id, const ChildFailure& failure);
  void on_exited(AppId id, const ProcessEnd& end);
  void finish(AppId id, const Reply& reply);
  void fail_later(AppId id, ErrorReply error);

  EventLoop& loop_;
  Reaper& reaper_;
  TemplateKeeper& keeper_;
  Callback app_ended_;
  SparePool pool_;
  pid_t pool_source_ = 0;
  std::map<AppId, App> apps_;
  std::deque<AppId> queue_;
  size_t starting_ = 0;
  std::vector<std::pair<AppId, ErrorReply>> failed_;
  Timer failure_timer_;
  std::optional<AppLog> app_log_;
  AppId next_id_ = 1;
  uint64_t hits_ = 0;
};

}  // namespace zygote
