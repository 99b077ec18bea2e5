#include "init/rc/service_options.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "base/process/capabilities.h"
#include "base/process/settings.h"
#include "init/rc/commands.h"
#include "init/rc/property_syntax.h"
#include "init/rc/values.h"
#include "protocol/init/property_wire.h"

namespace zygote::init {
namespace {

struct OptionLine {
  ServiceSpec& service;
  Arguments arguments;
  const std::string& origin;
};

template <bool ServiceSpec::*kFlag>
void set_flag(const OptionLine& line) {
  line.service.*kFlag = true;
}

std::chrono::seconds parse_period(std::string_view text, int min) {
  return std::chrono::seconds(parse_number<int>(text, min, kMaxPeriodSeconds));
}

void parse_after(const OptionLine& line) {
  for (const std::string& name : line.arguments) {
    if (name == line.service.name) throw Error("a service cannot wait for itself");
    line.service.after.push_back(name);
  }
}

void parse_capabilities_option(const OptionLine& line) {
  uint64_t mask = 0;
  for (const std::string& name : line.arguments) mask |= parse_capability(name);
  line.service.specialization.capabilities = mask;
}

void parse_class(const OptionLine& line) { line.service.classes.assign(line.arguments.begin(), line.arguments.end()); }

void parse_console(const OptionLine& line) {
  const std::string terminal = line.arguments.empty() ? "" : line.arguments[0];
  line.service.console = terminal.empty() || terminal.starts_with('/') ? terminal : concat("/dev/", terminal);
}

void parse_critical(const OptionLine& line) {
  CriticalSpec critical;
  for (const std::string& argument : line.arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("window=")) {
      check_expansions(value);
      if (value.find('$') == std::string::npos) parse_critical_window(value);
      critical.window = value;
    } else if (argument.starts_with("target=")) {
      critical.target = value;
    } else {
      throw Error("expected [window=MINUTES] [target=TARGET]");
    }
  }
  line.service.critical = critical;
}

void parse_enter_namespace(const OptionLine& line) {
  if (line.arguments[0] != "net" || line.arguments[1].empty()) throw Error("expected net PATH");
  line.service.network_namespace = line.arguments[1];
}

void parse_file(const OptionLine& line) {
  const std::string& access = line.arguments[1];
  if (access != "r" && access != "w" && access != "rw") throw Error(concat('"', access, "\" is not r, w or rw"));
  check_expansions(line.arguments[0]);
  line.service.files.push_back({line.arguments[0], access == "r" ? O_RDONLY : access == "w" ? O_WRONLY : O_RDWR});
}

void parse_group(const OptionLine& line) {
  std::ranges::for_each(line.arguments, checked_account);
  line.service.groups.assign(line.arguments.begin(), line.arguments.end());
}

void parse_ioprio(const OptionLine& line) {
  line.service.specialization.io_priority = parse_io_priority(line.arguments[0], line.arguments[1]);
}

void parse_log_size(const OptionLine& line) {
  line.service.log_bytes = parse_size(line.arguments[0]);
  if (line.service.log_bytes != 0 && line.service.log_bytes < kLeastLogBytes)
    throw Error("expected 0, or at least 64K");
}

void parse_memory_limit(const OptionLine& line) { line.service.memory.limit_bytes = parse_size(line.arguments[0]); }

void parse_memory_percent(const OptionLine& line) {
  line.service.memory.limit_percent = std::min(parse_number<uint32_t>(line.arguments[0]), 100U);
}

void parse_memory_property(const OptionLine& line) {
  check_property_name(line.arguments[0]);
  line.service.memory.limit_property = line.arguments[0];
}

void parse_memory_soft_limit(const OptionLine& line) {
  line.service.memory.soft_limit_bytes = parse_size(line.arguments[0]);
}

void parse_swappiness(const OptionLine& line) {
  line.service.memory.swappiness = parse_number<uint32_t>(line.arguments[0], 0, 200);
}

void parse_namespace(const OptionLine& line) {
  for (const std::string& name : line.arguments) {
    if (name != "pid" && name != "mnt") throw Error(concat('"', name, "\" is not pid or mnt"));
    if (name == "pid") line.service.new_pid_namespace = true;
    if (name == "mnt") line.service.specialization.new_mount_namespace = true;
  }
}

void parse_onrestart(const OptionLine& line) {
  try {
    line.service.on_restart.push_back(parse_command(line.arguments, line.origin));
  } catch (const Error& error) {
    throw Error(concat(line.arguments[0], ": ", error.what()));
  }
}

void parse_oom_score(const OptionLine& line) {
  line.service.specialization.oom_score_adjust = parse_number<int>(line.arguments[0], -1000, 1000);
}

void parse_priority(const OptionLine& line) {
  line.service.specialization.nice = parse_number<int>(line.arguments[0], -20, 19);
}

void parse_ready(const OptionLine& line) {
  const std::string& sign = line.arguments[0];
  const std::string argument = line.arguments.size() > 1 ? line.arguments[1] : "";
  check_expansions(argument);
  if (sign == "notify" && line.arguments.size() == 1) {
    line.service.ready = {ReadySpec::Sign::kNotify};
  } else if (sign == "output" && !argument.empty()) {
    if (argument.find('\n') != std::string::npos) throw Error("the text must be part of one line");
    line.service.ready = {ReadySpec::Sign::kOutput, argument};
  } else if (sign == "port" && !argument.empty()) {
    if (argument.find('$') == std::string::npos) parse_port(argument);
    line.service.ready = {ReadySpec::Sign::kPort, argument};
  } else {
    throw Error("expected notify, output TEXT or port NUMBER");
  }
}

void parse_ready_timeout(const OptionLine& line) { line.service.ready_timeout = parse_period(line.arguments[0], 1); }

void parse_reboot_on_failure(const OptionLine& line) {
  Ending ending = parse_power_control(line.arguments[0]).value_or(Ending{Ending::Kind::kReboot, line.arguments[0]});
  ending.is_failure = true;
  line.service.reboot_on_failure = ending;
}

void parse_restart_period(const OptionLine& line) { line.service.restart_period = parse_period(line.arguments[0], 0); }

void parse_rlimit_option(const OptionLine& line) {
  line.service.specialization.limits.push_back(parse_rlimit(line.arguments));
}

void parse_setenv(const OptionLine& line) {
  check_variable_name(line.arguments[0]);
  line.service.environment[line.arguments[0]] = line.arguments[1];
}

void parse_shutdown(const OptionLine& line) {
  if (line.arguments[0] != "critical") throw Error("expected critical");
  line.service.stops_last = true;
}

void parse_socket_type(SocketSpec& socket, const std::string& text) {
  const Words parts = split(text, '+');
  if (parts[0] == "stream")
    socket.type = SOCK_STREAM;
  else if (parts[0] == "dgram")
    socket.type = SOCK_DGRAM;
  else if (parts[0] == "seqpacket")
    socket.type = SOCK_SEQPACKET;
  else
    throw Error(concat('"', parts[0], "\" is not stream, dgram or seqpacket"));
  // The flag +listen changes nothing. Init always calls listen() itself, so that a client that connects before the
  // service is ready waits and is not refused.
  for (const std::string& flag : Arguments(parts).subspan(1)) {
    if (flag == "passcred")
      socket.pass_credentials = true;
    else if (flag != "listen")
      throw Error(concat("\"+", flag, "\" is not +passcred or +listen"));
  }
}

void parse_socket(const OptionLine& line) {
  SocketSpec socket{.name = line.arguments[0], .mode = parse_mode(line.arguments[2])};
  for (const std::string& part : split(socket.name, '/')) check_property_name(part);
  if (socket.name == property_wire::kSocketName) throw Error(concat(socket.name, " is init's own socket"));
  if (std::ranges::count(line.service.sockets, socket.name, &SocketSpec::name) != 0) {
    throw Error(concat(socket.name, " is declared twice"));
  }
  parse_socket_type(socket, line.arguments[1]);
  if (line.arguments.size() > 3) socket.user = checked_account(line.arguments[3]);
  if (line.arguments.size() > 4) socket.group = checked_account(line.arguments[4]);
  line.service.sockets.push_back(socket);
}

void parse_stop_timeout(const OptionLine& line) { line.service.stop_timeout = parse_period(line.arguments[0], 0); }
void parse_timeout_period(const OptionLine& line) { line.service.timeout = parse_period(line.arguments[0], 1); }
void parse_user(const OptionLine& line) { line.service.user = checked_account(line.arguments[0]); }

void parse_writepid(const OptionLine& line) {
  line.service.pid_files.insert(line.service.pid_files.end(), line.arguments.begin(), line.arguments.end());
}

void parse_zygote(const OptionLine& line) {
  line.service.zygote = line.arguments.empty() ? "zygote" : line.arguments[0];
}

constexpr Keyword<void (*)(const OptionLine&)> kServiceOptions[] = {
    {"after", 1, kAnyNumber, parse_after},
    {"capabilities", 0, kAnyNumber, parse_capabilities_option},
    {"class", 1, kAnyNumber, parse_class},
    {"console", 0, 1, parse_console},
    {"critical", 0, 2, parse_critical},
    {"disabled", 0, 0, set_flag<&ServiceSpec::disabled>},
    {"enter_namespace", 2, 2, parse_enter_namespace},
    {"file", 2, 2, parse_file},
    {"gentle_kill", 0, 0, set_flag<&ServiceSpec::gentle_kill>},
    {"group", 1, 33, parse_group},
    {"ioprio", 2, 2, parse_ioprio},
    {"log_size", 1, 1, parse_log_size},
    {"memcg.limit_in_bytes", 1, 1, parse_memory_limit},
    {"memcg.limit_percent", 1, 1, parse_memory_percent},
    {"memcg.limit_property", 1, 1, parse_memory_property},
    {"memcg.soft_limit_in_bytes", 1, 1, parse_memory_soft_limit},
    {"memcg.swappiness", 1, 1, parse_swappiness},
    {"namespace", 1, 2, parse_namespace},
    {"oneshot", 0, 0, set_flag<&ServiceSpec::oneshot>},
    {"onrestart", 1, kAnyNumber, parse_onrestart},
    {"oom_score_adjust", 1, 1, parse_oom_score},
    {"override", 0, 0, set_flag<&ServiceSpec::overrides>},
    {"priority", 1, 1, parse_priority},
    {"ready", 1, 2, parse_ready},
    {"ready_timeout", 1, 1, parse_ready_timeout},
    {"reboot_on_failure", 1, 1, parse_reboot_on_failure},
    {"restart_period", 1, 1, parse_restart_period},
    {"rlimit", 3, 3, parse_rlimit_option},
    {"setenv", 2, 2, parse_setenv},
    {"shutdown", 1, 1, parse_shutdown},
    {"sigstop", 0, 0, set_flag<&ServiceSpec::sigstop>},
    {"socket", 3, 6, parse_socket},
    {"stop_timeout", 1, 1, parse_stop_timeout},
    {"timeout_period", 1, 1, parse_timeout_period},
    {"user", 1, 1, parse_user},
    {"writepid", 1, kAnyNumber, parse_writepid},
    {"zygote", 0, 1, parse_zygote},
};

}  // namespace

void parse_service_option(ServiceSpec& service, Arguments words, const std::string& origin) {
  look_up(kServiceOptions, words, "service option")({service, words.subspan(1), origin});
}

void check_service(const ServiceSpec& service) {
  if (service.critical && service.oneshot) throw Error("critical excludes oneshot");
  if (service.ready_timeout && !service.ready) throw Error("ready_timeout needs the option ready");
  if (service.ready && service.ready->sign == ReadySpec::Sign::kOutput && !service.has_log()) {
    throw Error("ready output excludes console and log_size 0, because init would not see the output");
  }
  if (service.zygote && (service.new_pid_namespace || !service.network_namespace.empty() || service.sigstop ||
                         service.memory.soft_limit_bytes || service.memory.swappiness)) {
    throw Error("zygote excludes namespace pid, enter_namespace, sigstop and memcg's soft limit and swappiness");
  }
}

}  // namespace zygote::init
