#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "daemon/spawn/java_services.h"
#include "daemon/spawn/planner.h"
#include "daemon/spawn/running_app.h"
#include "daemon/spawn/spare_pool.h"
#include "daemon/template/exact_supply.h"
#include "daemon/template/template_supply.h"
#include "protocol/messages.h"

namespace zygote {

// Turns admitted requests into apps, and keeps them until they end. It sees to it that no app gets a stale template.
class Spawner {
 public:
  using AppId = uint64_t;
  // Tells which users' apps the caller may know of.
  using Visibility = std::function<bool(uid_t requester)>;
  using Subscriber = std::function<void(uid_t requester, const EventReply&)>;

  struct Events {
    Callback app_ending;  // name_of() still knows the app, and its caller has not been told yet
    Callback app_ended;   // the spawner has forgotten the app
  };

  Spawner(TemplateHost& host, TemplateKeeper& keeper, Events events);
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner();

  // Checks whether the template is stale, as spawn() would. Returns nothing if no template serves.
  std::optional<FreshProbe> probe();
  // Calls back once a template serves or has failed to boot, which may be at once. It holds the callback weakly.
  void await_template(const std::shared_ptr<Callback>& callback);
  // Returns nothing if a request would be served at once.
  [[nodiscard]] std::optional<std::string> why_unavailable() const;

  // Throws Error if the request cannot be met, and RequestError if a limit is reached.
  AppId spawn(AdmittedRequest admitted);
  // Does nothing unless the app has started and waits for that.
  void proceed(AppId id);
  // A signal for an app that has yet to start waits until it has.
  void signal(AppId id, const SignalRequest& signal);
  // The caller has gone. This kills its app, unless the app has started and is detached.
  void abandon(AppId id);
  // Returns false if no visible app has this pid. SIGTERM and SIGKILL end the app's subprocesses too.
  bool kill(pid_t pid, int signal, const Visibility& is_visible);
  // Signals every app that is neither detached nor to outlive the daemon. Their subprocesses are killed once they have
  // exited.
  void end_attached_apps(int signal);
  void refuse_requests() { is_stopping_ = true; }

  // Tells the subscriber of every start and end for as long as the subscriber lives.
  void subscribe(std::weak_ptr<Subscriber> subscriber);
  // Requests with `java` need this, unless the shared template fits them.
  void enable_java_commands(EventLoop& loop, Reaper& reaper) {
    java_services_.emplace(loop, reaper, keeper_, planner_);
  }
  void enable_pool(bool is_enabled);
  // Later apps send the lines of zygote.os.Log to this socket.
  void set_log_socket(std::string path) { log_socket_ = std::move(path); }
  // Call this for each `changed` event of the keeper.
  void on_template_changed();

  // Lists the apps that have started, without their memory.
  [[nodiscard]] std::vector<AppInfo> list(const Visibility& is_visible) const;
  [[nodiscard]] std::optional<std::string> name_of(pid_t pid) const;
  [[nodiscard]] size_t apps_requested_by(uid_t requester) const;
  // Whether the process belongs to an app with a timeout or a cgroup.
  [[nodiscard]] bool contains(pid_t pid) const;
  [[nodiscard]] size_t app_count() const { return pending_.size() + running_.size(); }
  [[nodiscard]] bool has_waiting_callers() const;
  [[nodiscard]] bool is_building() const { return java_services_ && java_services_->is_building(); }
  [[nodiscard]] uint64_t hits() const { return hits_; }
  [[nodiscard]] std::vector<int> spare_pids() const { return pool_.thawed_pids(); }

 private:
  [[nodiscard]] Moment arrival_of(const AdmittedRequest& admitted) const;
  [[nodiscard]] Child::Events events_of(AppId id);
  void start_java_command(AppId id);
  void forget_java_command(AppId id, bool has_run);
  void serve_queue();
  bool match_with_templates();
  [[nodiscard]] std::shared_ptr<Template> template_for(const PendingApp& app) const;
  bool serve_first();
  void hand_to_child(AppId id);
  void on_started(AppId id);
  void on_failed(AppId id, const ChildFailure& failure);
  void on_exited(AppId id, const ProcessEnd& end);
  void report_end(AppId id, const ExitedReply& end);
  void report_failure(AppId id, const ErrorReply& error);
  void report_failure_later(AppId id, ErrorReply error);
  void publish(const RunningApp& app, const std::optional<ExitedReply>& end);

  Scheduler& scheduler_;
  TemplateKeeper& keeper_;
  Events events_;
  TemplateSupply supply_;
  ExactSupply exact_supply_;
  Planner planner_;
  std::optional<JavaServices> java_services_;
  SparePool pool_;
  bool is_pool_enabled_ = true;
  pid_t pool_source_ = 0;
  std::string log_socket_;
  bool is_stopping_ = false;

  AppId next_id_ = 1;
  std::map<AppId, PendingApp> pending_;
  std::deque<AppId> queue_;  // the pending apps that have no child yet
  std::vector<std::pair<AppId, ErrorReply>> unreported_failures_;
  Timer failure_timer_;
  std::map<AppId, RunningApp> running_;
  std::set<pid_t> contained_sessions_;
  uint64_t hits_ = 0;

  std::vector<std::weak_ptr<Subscriber>> subscribers_;
  std::vector<std::weak_ptr<Callback>> awaiting_template_;
};

}  // namespace zygote
