#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "daemon/spawn/pending_app.h"
#include "daemon/spawn/service_process.h"
#include "daemon/template/template_keeper.h"

namespace zygote {

// Starts the java commands that the shared template does not fit, and has an image built for each. A builder has the
// service's account and plan, but a cgroup of its own, so that it cannot make the service run out of memory. Only one
// works at a time.
class JavaServices {
 public:
  using AppId = uint64_t;

  JavaServices(EventLoop& loop, Reaper& reaper, const TemplateKeeper& keeper, Planner& planner)
      : loop_(loop), reaper_(reaper), keeper_(keeper), planner_(planner) {}
  JavaServices(const JavaServices&) = delete;
  JavaServices& operator=(const JavaServices&) = delete;
  ~JavaServices();

  // Gives the app its child. Throws Error.
  void start(AppId id, PendingApp& app, const Child::Events& events);
  // Call this when any app has ended, or has failed to start.
  void forget(AppId id, bool has_run);

  [[nodiscard]] bool is_building() const { return builder_.has_value(); }

 private:
  struct Recipe {
    ServiceLaunch launch;
    UniqueFd directory;
    std::string identity;  // is the same for the commands that need the same build
  };

  struct Service {
    Service(EventLoop& loop, std::shared_ptr<const Recipe> its_recipe);

    std::shared_ptr<const Recipe> recipe;
    ServiceLog log;
    Timer learning;
    std::chrono::steady_clock::time_point start;
  };

  struct Build {
    std::shared_ptr<const Recipe> recipe;
    ServiceOrder::Task task = ServiceOrder::Task::kBuild;
  };

  struct Builder {
    Builder(EventLoop& loop, std::shared_ptr<const Recipe> its_recipe);

    std::shared_ptr<const Recipe> recipe;
    ServiceLog log;
    Preparation preparation;
    std::unique_ptr<Child> child;
    Timer deadline;  // runs from the moment when the child has started
  };

  [[nodiscard]] ServiceOrder order_for(const SpawnRequest& request) const;
  void order_build(Build build);
  void start_next_build();
  void watch_started_builder();
  void fail_build(std::string_view reason);
  void end_build(bool has_succeeded);

  EventLoop& loop_;
  Reaper& reaper_;
  const TemplateKeeper& keeper_;
  Planner& planner_;
  std::map<AppId, Service> services_;
  std::deque<Build> waiting_;
  std::optional<Builder> builder_;
  std::map<std::string, Scheduler::TimePoint> failed_builds_;  // by identity
};

}  // namespace zygote
