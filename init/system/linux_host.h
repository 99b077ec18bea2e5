#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/event/reaper.h"
#include "init/supervisor/host.h"
#include "init/system/child.h"
#include "init/system/service_monitor.h"
#include "init/system/socket_directory.h"
#include "init/system/start_notices.h"

namespace zygote::init {

// The Host that acts on the real machine. It makes init a subreaper, so init adopts every process that a service leaves
// behind and can kill it later.
class LinuxHost final : public Host {
 public:
  struct Events {
    std::function<void(pid_t proxy, pid_t app)> app_started;
    std::function<void(pid_t)> ready;
    std::function<void(pid_t, const std::string& cause)> start_failed;
    std::function<void(pid_t, int wait_status)> exited;
  };

  // A service with memcg options gets a cgroup under `cgroup_folder`. If that is empty, such a program cannot start.
  LinuxHost(EventLoop& loop, ServiceLogs& logs, std::string socket_directory, std::string cgroup_folder);
  // Kills and reaps every child process that init still has.
  ~LinuxHost() override;

  [[nodiscard]] TimePoint now() const override;
  [[nodiscard]] std::chrono::nanoseconds since_boot() const override;
  pid_t launch(const ServiceSpec& service, const PropertyLookup& lookup) override;
  void signal(const ServiceSpec& service, pid_t pid, int signal) override;
  void release(const ServiceSpec& service) override;
  void note(const ServiceSpec& service, const std::string& event) override { logs_.add_event(service, event); }
  void run(SystemVerb verb, const Words& arguments) override;
  [[nodiscard]] bool exists(const std::string& path) const override;

  void set_events(Events events) { events_ = std::move(events); }

 private:
  struct HeldSocket {
    std::unique_ptr<SocketFile> socket;
    std::string owner;  // a service's name
    std::string owners_user;
    bool owner_has_own_pids = false;  // the owner runs in a new pid namespace
  };

  // A Java service's app, from when its proxy has verified it until it ends.
  struct LiveApp {
    LiveApp(EventLoop& loop, pid_t its_pid, UniqueFd its_pidfd)
        : pid(its_pid), pidfd(std::move(its_pidfd)), end(loop, pidfd.get()) {}

    pid_t pid;
    UniqueFd pidfd;
    Watch end;
  };

  // One run of a service.
  struct Run {
    Run(Reaper& reaper, pid_t pid, std::function<void(const ProcessEnd&)> on_end,
        std::unique_ptr<ServiceMonitor> watcher)
        : process(reaper, pid, std::move(on_end)), monitor(std::move(watcher)) {}

    OwnedProcess process;
    std::unique_ptr<ServiceMonitor> monitor;
    std::optional<LiveApp> app;
    std::optional<int> app_status;  // set if init has reaped the app, which had outlived its zygote
  };

  pid_t launch_program(const ServiceSpec& service, const PropertyLookup& lookup, Provisions provisions);
  pid_t launch_java(const ServiceSpec& service, const std::string& zygote, const PropertyLookup& lookup,
                    Provisions provisions);
  void read_start_notices();
  void watch_app(Run& run, pid_t app);
  void end_app(Run& run);
  void on_service_end(pid_t pid, const ProcessEnd& end);
  void on_orphan_end(pid_t pid, const ProcessEnd& end);
  void end_session(pid_t leader);
  void forget_empty_sessions();
  [[nodiscard]] bool is_in_use(pid_t number) const;
  void kill_processes(pid_t leader) const;
  std::vector<int> sockets_of(const ServiceSpec& service);
  [[nodiscard]] std::string cgroup_of(const ServiceSpec& service) const;

  EventLoop& loop_;
  ServiceLogs& logs_;
  std::string socket_directory_;
  std::string cgroup_folder_;
  // The key is the socket's name. A socket stays open while its service restarts, so clients wait in its backlog.
  std::map<std::string, HeldSocket> sockets_;
  Events events_;
  Reaper reaper_;
  std::map<pid_t, Run> services_;
  std::map<pid_t, pid_t> proxies_;     // maps the app of each Run that has one to its proxy
  std::set<pid_t> leftover_sessions_;  // the pids of ended services whose sessions still have members
  StartNotices start_notices_;
  Watch start_notices_watch_;
};

}  // namespace zygote::init
