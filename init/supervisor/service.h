#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "init/rc/script.h"
#include "init/supervisor/host.h"
#include "init/supervisor/properties.h"

namespace zygote::init {

// Returns the earlier of two times. An empty optional means "never".
std::optional<TimePoint> earliest(std::optional<TimePoint> first, std::optional<TimePoint> second);

// Sets the property ro.boottime.NAME to the time since the machine booted, unless the property is already set.
void record_boot_time(const std::string& name, const Host& host, Properties& properties);

// The state machine of one service. It decides when the service runs, how it is ended and when it restarts.
class Service {
 public:
  // In kWaiting, the service has no process yet, because one that it comes `after` is not ready. In kStarting, it has a
  // process, but its zygote has not yet started the app, or it has not given the sign that its option `ready` names.
  enum class State { kStopped, kWaiting, kStarting, kRunning, kStopping, kRestarting };

  // The default stop_grace() of a JVM, which runs its shutdown hooks when it gets SIGTERM.
  static constexpr std::chrono::seconds kJavaStopGrace{5};

  // Says what the supervisor has to do because a run of the service has ended.
  struct Consequences {
    bool run_onrestart = false;
    std::optional<Ending> ending;
  };

  // The service of an `exec` command is `temporary`: it has no state property, and its arguments are already expanded.
  Service(ServiceSpec spec, Host& host, Properties& properties, bool temporary = false);

  [[nodiscard]] const ServiceSpec& spec() const { return spec_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] std::string state_name() const;
  [[nodiscard]] bool has_process() const { return pid_ != 0; }
  [[nodiscard]] pid_t pid() const { return pid_; }
  // Unlike pid(), this is never a proxy's. It is 0 until the zygote has started the app.
  [[nodiscard]] pid_t app_pid() const { return app_pid_; }
  // Whether the services that come `after` this one may start. A oneshot must have finished, unless it has a sign.
  [[nodiscard]] bool is_available() const;
  [[nodiscard]] uint64_t restarts() const { return restarts_; }
  [[nodiscard]] uint64_t failure_count() const { return failure_count_; }
  // Whether the last run failed, and the service has neither been ready nor been asked to stop since.
  [[nodiscard]] bool is_failing() const { return is_failing_; }
  // This is a phrase such as "exited with status 1", or empty if the service has never failed.
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }
  [[nodiscard]] TimePoint started_at() const { return started_at_; }
  // How long a stop waits between SIGTERM and SIGKILL. If this is 0, there is no SIGTERM.
  [[nodiscard]] std::chrono::milliseconds stop_grace() const;
  [[nodiscard]] bool is_temporary() const { return temporary_; }
  [[nodiscard]] bool is_disabled() const { return disabled_; }
  [[nodiscard]] uint64_t runs_ended() const { return runs_ended_; }
  // Services are numbered in the sequence in which they leave the stopped state. A service keeps its number when it
  // restarts.
  [[nodiscard]] uint64_t start_order() const { return start_order_; }

  // Throws Error if the service's definition has errors, or after retire(). Any other failure to start the process
  // counts as a failed run.
  void start();
  void start_with_class();
  void enable();
  void restart();
  void stop();
  // Stops the service. Unlike after stop(), the service starts again when its class is started.
  void reset();

  // Keeps the service from ever starting again. It does not end a process that is running.
  void retire();

  // These two do nothing if the service has no process. terminate() sends SIGTERM, and SIGKILL follows after `grace`.
  void terminate(std::chrono::milliseconds grace);
  void kill();

  void set_oneshot(bool oneshot) { spec_.oneshot = oneshot; }
  void set_sigstop(bool sigstop) { spec_.sigstop = sigstop; }

  // Ends kWaiting.
  void on_others_ready() { launch(); }
  void on_app_started(pid_t app);
  void on_ready();
  // The process has said why it cannot run the service, and is about to exit.
  void on_start_failed(const std::string& cause) { cause_of_end_ = cause; }
  void on_exit(int wait_status);

  // Restarts or kills the service if its deadline() has passed.
  void on_deadline();
  [[nodiscard]] std::optional<TimePoint> deadline() const { return earliest(deadline_, ready_deadline_); }

  Consequences take_consequences() { return std::exchange(consequences_, {}); }

 private:
  enum class AfterStop { kStayStopped, kRestart, kStartAtOnce };

  void begin_run();
  void launch();
  [[nodiscard]] ServiceSpec expanded_spec() const;
  void give_up_on_readiness();
  void note_failure(const std::string& cause);
  void end_process(AfterStop after_stop);
  void on_unasked_end(bool succeeded);
  void count_failure();
  void schedule_restart(bool succeeded);
  void become_running();
  void become_disabled();
  void become_stopped();
  void enter(State state);

  ServiceSpec spec_;
  Host& host_;
  Properties& properties_;
  bool temporary_;

  State state_ = State::kStopped;
  pid_t pid_ = 0;
  pid_t app_pid_ = 0;
  bool has_given_sign_ = false;  // the sign that the option `ready` names
  bool has_finished_ = false;    // the last run ended by itself with status 0
  bool is_failing_ = false;
  std::string cause_of_end_;  // if this is set, the current run counts as failed whatever its exit status
  std::string last_failure_;
  uint64_t failure_count_ = 0;
  uint64_t restarts_ = 0;
  bool disabled_;
  bool start_when_enabled_ = false;  // the service's class was started while the service was disabled
  bool retired_ = false;
  AfterStop after_stop_ = AfterStop::kStayStopped;  // in kStopping, what to do once the process has ended
  TimePoint started_at_;
  std::optional<TimePoint> deadline_;  // in kRestarting, when to start again; in other states, when to send SIGKILL
  std::optional<TimePoint> ready_deadline_;
  std::optional<std::chrono::minutes> critical_window_;
  std::deque<TimePoint> failures_;
  uint64_t runs_ended_ = 0;
  uint64_t start_order_ = 0;
  Consequences consequences_;
};

}  // namespace zygote::init
