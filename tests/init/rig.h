#pragma once

#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <set>

#include "base/error.h"
#include "base/log/log.h"
#include "base/text.h"
#include "init/rc/parser.h"
#include "init/supervisor/supervisor.h"

namespace zygote::init {

// Runs a supervisor on a fake Host, where time passes and processes end only when the test says so.
class Rig final : public Host {
 public:
  explicit Rig(std::string_view text, Properties initial = {})
      : properties_(std::move(initial)), supervisor_(parse_quietly(text), *this, properties_) {
    settle();
  }

  // Returns what the supervisor has done to the fake Host since the previous call.
  Words happened() { return std::exchange(happened_, {}); }
  [[nodiscard]] std::string state(const std::string& name) const { return properties_.get(state_property(name)); }
  [[nodiscard]] std::string get(const std::string& name) const { return properties_.get(name); }
  Supervisor& supervisor() { return supervisor_; }

  void set(const std::string& name, const std::string& value) {
    supervisor_.set_property(name, value);
    settle();
  }
  void app_starts(const std::string& name) {
    supervisor_.on_app_started(pids_.at(name), ++last_pid_);
    settle();
  }
  void gives_sign(const std::string& name) {
    supervisor_.on_ready(pids_.at(name));
    settle();
  }
  void exits(const std::string& name, int status) { reap(name, W_EXITCODE(status, 0)); }
  void dies(const std::string& name) { reap(name, SIGKILL); }
  void create(const std::string& path) { files_.insert(path); }

  // Moves the clock forward. The supervisor runs only at the deadlines that it names in next_deadline().
  void advance(std::chrono::milliseconds time) {
    const TimePoint end = now_ + time;
    for (auto next = supervisor_.next_deadline(); next && *next <= end; next = supervisor_.next_deadline()) {
      now_ = std::max(now_, *next);
      settle();
    }
    now_ = end;
  }

  [[nodiscard]] TimePoint now() const override { return now_; }
  [[nodiscard]] std::chrono::nanoseconds since_boot() const override { return now_.time_since_epoch(); }
  pid_t launch(const ServiceSpec& service, const PropertyLookup& /*lookup*/) override {
    if (service.user == "unknown") throw Error("no such account");
    if (service.command[0] == "missing") throw MissingFile("cannot run it", ENOENT);
    happened_.push_back(join(service.command, " "));
    return pids_[service.command[0]] = ++last_pid_;
  }
  void signal(const ServiceSpec& service, pid_t /*pid*/, int signal) override {
    happened_.push_back(concat(signal == SIGKILL ? "KILL " : "TERM ", service.command[0]));
  }
  void release(const ServiceSpec& service) override {
    if (!service.sockets.empty()) happened_.push_back(concat("release ", service.name));
  }
  void note(const ServiceSpec& /*service*/, const std::string& /*event*/) override {}
  void run(SystemVerb /*verb*/, const Words& arguments) override { happened_.push_back(join(arguments, " ")); }
  [[nodiscard]] bool exists(const std::string& path) const override { return files_.contains(path); }

 private:
  static Script parse_quietly(std::string_view text) {
    log::set_level(log::Level::kError);
    Script script;
    parse(text, "t.rc", script);
    return script;
  }
  void reap(const std::string& name, int wait_status) {
    supervisor_.on_exit(pids_.at(name), wait_status);
    settle();
  }
  void settle() {
    while (supervisor_.step()) {
    }
  }

  TimePoint now_;
  pid_t last_pid_ = 0;
  std::map<std::string, pid_t> pids_;
  std::set<std::string> files_;
  Words happened_;
  Properties properties_;
  Supervisor supervisor_;
};

// Returns a script that defines these services, and starts the default class at boot.
inline std::string booting(std::string_view services) { return concat("on boot\n class_start default\n", services); }

}  // namespace zygote::init
