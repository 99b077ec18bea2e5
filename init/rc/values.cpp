#include "init/rc/values.h"

#include <syslog.h>

#include "base/process/settings.h"

namespace zygote::init {

mode_t parse_mode(std::string_view text) {
  const std::optional<mode_t> mode = parse_integer<mode_t>(text, 8);
  if (!mode || *mode > 07777) throw Error(concat('"', text, "\" is not an octal mode"));
  return *mode;
}

ResourceLimit parse_rlimit(Arguments arguments) { return parse_limit(arguments[0], arguments[1], arguments[2]); }

std::optional<std::chrono::minutes> parse_critical_window(std::string_view text) {
  if (text == "off") return std::nullopt;
  return std::chrono::minutes(parse_number<int>(text, 0, kMaxPeriodSeconds / 60));
}

std::optional<Ending> parse_power_control(std::string_view text) {
  const size_t comma = text.find(',');
  const std::string_view verb = text.substr(0, comma);
  if (verb == "shutdown") return Ending{};
  if (verb != "reboot") return std::nullopt;
  return Ending{Ending::Kind::kReboot, comma == std::string_view::npos ? "" : std::string(text.substr(comma + 1))};
}

std::chrono::milliseconds parse_wait_timeout(Arguments arguments) {
  constexpr std::chrono::seconds kDefault{5};
  if (arguments.size() < 2) return kDefault;
  const uint64_t milliseconds = parse_milliseconds(arguments[1]);
  if (milliseconds / 1000 > kMaxPeriodSeconds) throw Error(concat("the limit is ", kMaxPeriodSeconds, " seconds"));
  return std::chrono::milliseconds(milliseconds);
}

int parse_log_level(std::string_view text) {
  constexpr std::pair<std::string_view, int> kNames[] = {
      {"emerg", LOG_EMERG},   {"alert", LOG_ALERT}, {"crit", LOG_CRIT},    {"fatal", LOG_CRIT},
      {"err", LOG_ERR},       {"error", LOG_ERR},   {"warn", LOG_WARNING}, {"warning", LOG_WARNING},
      {"notice", LOG_NOTICE}, {"info", LOG_INFO},   {"debug", LOG_DEBUG},  {"verbose", LOG_DEBUG}};
  for (const auto& [name, level] : kNames) {
    if (name == text) return level;
  }
  const std::optional<int> level = parse_integer<int>(text);
  if (level && *level >= LOG_EMERG && *level <= LOG_DEBUG) return *level;
  throw Error(concat('"', text, "\" is not a level: use 0 to 7, or error, warning, info or debug"));
}

DirectorySpec parse_mkdir(Arguments arguments) {
  while (arguments.size() > 1 &&
         (arguments.back().starts_with("encryption=") || arguments.back().starts_with("key="))) {
    arguments = arguments.first(arguments.size() - 1);
  }
  if (arguments.size() > 4) throw Error("expected PATH [MODE [USER [GROUP]]]");
  DirectorySpec directory{.path = arguments[0]};
  if (arguments.size() > 1) directory.mode = parse_mode(arguments[1]);
  if (arguments.size() > 2) directory.user = checked_account(arguments[2]);
  if (arguments.size() > 3) directory.group = checked_account(arguments[3]);
  return directory;
}

ServiceSpec parse_exec(Arguments arguments) {
  ServiceSpec service{.origin = "exec", .oneshot = true, .log_bytes = 0};
  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end()) {
    const Arguments identity(arguments.begin(), dashes);
    // The first word is an SELinux label, which init ignores. Without this check, `exec nobody -- ...` would take the
    // account for the label, and run the program as root.
    if (!identity.empty() && identity[0] != "-" && identity[0].find(':') == std::string::npos) {
      throw Error(concat('"', identity[0], "\" is not an SELinux label: write - before the user"));
    }
    if (identity.size() > 1) service.user = checked_account(identity[1]);
    for (size_t i = 2; i < identity.size(); ++i) service.groups.push_back(checked_account(identity[i]));
    arguments = {dashes + 1, arguments.end()};
  }
  if (arguments.empty() || arguments[0].empty()) throw Error("the program is missing");
  service.command.assign(arguments.begin(), arguments.end());
  service.name = concat("exec(", arguments[0], ')');
  return service;
}

bool parse_leading_flag(Arguments arguments, std::string_view flag) {
  if (arguments.size() > 1 && arguments[0] != flag) throw Error(concat("expected [", flag, "] NAME"));
  return arguments.size() > 1;
}

void check_variable_name(std::string_view name) {
  if (name.empty() || name.find('=') != std::string_view::npos) {
    throw Error(concat('"', name, "\" is not a variable's name"));
  }
}

const std::string& checked_account(const std::string& name) {
  if (name.empty()) throw Error("the account's name is empty");
  return name;
}

}  // namespace zygote::init
