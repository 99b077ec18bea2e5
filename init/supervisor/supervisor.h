#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "init/supervisor/action_queue.h"
#include "init/supervisor/host.h"
#include "init/supervisor/properties.h"
#include "init/supervisor/service.h"

namespace zygote::init {

// Runs the services and actions of a script. The supervisor never blocks, and leaves all system calls to its Host. Its
// owner tells it what has happened, and must call step() after each such call and at next_deadline().
class Supervisor {
 public:
  // The `shutdown` actions get this long in total. After them, each service gets this long to exit after SIGTERM,
  // unless it has a stop_timeout.
  static constexpr std::chrono::seconds kShutdownGrace{5};
  // For this long after a shutdown begins, services end one at a time. After that, all services of the same
  // shutdown_rank() get SIGTERM together.
  static constexpr std::chrono::seconds kOneAtATimePeriod{15};

  Supervisor(Script script, Host& host, Properties& properties);

  // Acts on deadlines that have passed, and runs at most one command from the queue. Returns true if there may be more
  // to do, in which case the caller should call it again without waiting.
  bool step();
  [[nodiscard]] std::optional<TimePoint> next_deadline() const;

  [[nodiscard]] const std::list<Service>& services() const { return services_; }
  // Returns the first service that `service` comes after and that is not available, or null.
  [[nodiscard]] const Service* awaited_by(const Service& service) const;
  [[nodiscard]] TimePoint now() const { return host_.now(); }

  // Each of these takes a pid that Host::launch() has returned.
  void on_app_started(pid_t proxy, pid_t app);
  void on_ready(pid_t pid);
  void on_start_failed(pid_t pid, const std::string& cause);
  void on_exit(pid_t pid, int wait_status);

  // Sets a property. Setting ctl.* controls a service instead, and setting sys.powerctl also begins a shutdown. Throws
  // Error.
  void set_property(const std::string& name, const std::string& value);

  // Starts the `shutdown critical` services, runs the `shutdown` actions, and then ends all services. Within each
  // shutdown_rank(), the service that started last ends first.
  void shut_down(Ending ending);
  [[nodiscard]] bool is_shutting_down() const { return shutdown_.has_value(); }
  void hurry_shutdown();

  // Returns nothing until the shutdown is complete.
  [[nodiscard]] std::optional<Ending> ended() const;

 private:
  // No command from the action queue runs while a hold exists. Commands such as `exec` and `wait` add one.
  struct Hold {
    std::function<bool()> is_over;
    bool polled = false;  // no event reports the end of this hold, so is_over() must be polled
  };

  struct Shutdown {
    Ending ending;
    TimePoint began;
    TimePoint last_step = began;
    bool actions_are_over = false;
    std::vector<const Service*> started;  // the `shutdown critical` services that the shutdown had to start
  };

  // supervisor.cpp
  bool settle_services();
  bool launch_waiting_services();
  bool run_next_command();
  void drop_finished_holds();
  void control(const std::string& verb, const std::string& name);
  Service& find_service(const std::string& name);

  // shutdown.cpp
  static void keep_zygotes_for_shutdown(std::vector<ServiceSpec>& services);
  void start_critical_services();
  bool step_shutdown();
  void retire_services();
  [[nodiscard]] bool is_needed(const Service& service) const;
  void terminate_next_services();
  [[nodiscard]] std::optional<TimePoint> next_shutdown_deadline() const;

  // commands.cpp
  void run(const Command& command);
  void run(SupervisorVerb verb, const Words& arguments);
  void for_each(const std::function<bool(const ServiceSpec&)>& is_chosen,
                const std::function<void(Service&)>& operation);
  void for_class(const std::string& name, const std::function<void(Service&)>& operation);
  Service& add_temporary_service(const Words& arguments);
  void start_and_hold(Service& service);
  void hold_for_file(const Words& arguments);

  Host& host_;
  Properties& properties_;
  ActionQueue queue_;
  std::list<Service> services_;
  std::vector<Hold> holds_;
  std::optional<Shutdown> shutdown_;
};

}  // namespace zygote::init
