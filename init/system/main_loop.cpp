#include "init/system/main_loop.h"

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/event/event_loop.h"
#include "base/log/log.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "init/rc/loader.h"
#include "init/supervisor/supervisor.h"
#include "init/system/linux_host.h"
#include "init/system/property_server.h"
#include "protocol/init/property_wire.h"

namespace zygote::init {
namespace {

void set_initial_properties(Properties& properties, const Words& assignments) {
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw Error(concat("--property ", assignment, ": expected NAME=VALUE"));
    properties.set(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
}

Script load_and_report(const std::string& path, const Properties& properties) {
  Script script = load_script(path, properties.lookup());
  for (const std::string& line : script.skipped) log::info(line);
  for (const std::string& line : script.errors) log::error(line);
  if (script.services.empty() && script.actions.empty() && !script.errors.empty()) {
    throw Error(concat(path, " holds nothing that can be run"));
  }
  return script;
}

// BusyBox's halt sends SIGUSR1, its poweroff sends SIGUSR2 and its reboot sends SIGTERM. The kernel sends SIGINT for
// Ctrl-Alt-Del.
Ending ending_for(int signal) {
  if (signal == SIGUSR1) return {.kind = Ending::Kind::kHalt};
  return {.kind = signal == SIGUSR2 ? Ending::Kind::kPowerOff : Ending::Kind::kReboot};
}

void handle_signals(EventLoop& loop, Supervisor& supervisor) {
  const auto shut_down = [&supervisor](int number) {
    if (number == SIGINT && supervisor.is_shutting_down()) {
      supervisor.hurry_shutdown();
    } else {
      supervisor.shut_down(ending_for(number));
    }
  };
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  loop.on_signals({SIGTERM, SIGINT, SIGUSR1, SIGUSR2}, shut_down);
  // Init shuts down when it loses its terminal, unless it runs under nohup or as pid 1.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN && ::getpid() != 1) loop.on_signals({SIGHUP}, shut_down);
  unblock_all_signals();
}

}  // namespace

Ending run_main_loop(const Options& options) {
  Properties properties;
  set_initial_properties(properties, options.properties);
  Script script = load_and_report(options.script, properties);
  PropertyPolicy policy(options.grants);
  const std::string socket_directory = claim_socket_directory(options.socket_directory);

  ServiceLogs logs(options.log_folder.empty() ? socket_directory + "/.logs"
                                              : std::filesystem::absolute(options.log_folder).native());

  EventLoop loop;
  LinuxHost host(loop, logs, socket_directory, options.cgroup_folder);
  Supervisor supervisor(std::move(script), host, properties);
  host.set_events({.app_started = std::bind_front(&Supervisor::on_app_started, &supervisor),
                   .ready = std::bind_front(&Supervisor::on_ready, &supervisor),
                   .start_failed = std::bind_front(&Supervisor::on_start_failed, &supervisor),
                   .exited = std::bind_front(&Supervisor::on_exit, &supervisor)});
  handle_signals(loop, supervisor);
  PropertyServer server(loop, socket_directory, std::move(policy), properties, supervisor, logs);
  check(::setenv(property_wire::kSocketVariable, server.path().c_str(), 1), "cannot export the property socket");

  for (;;) {
    const bool busy = supervisor.step();
    if (const std::optional<Ending> ending = supervisor.ended()) return *ending;
    loop.run_one(busy ? loop.now() : supervisor.next_deadline());
  }
}

}  // namespace zygote::init
