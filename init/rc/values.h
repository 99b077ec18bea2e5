#pragma once

// These functions parse the arguments of commands and service options. For a bad argument, each throws an Error that
// quotes the text or says what was expected.

#include <sys/types.h>

#include <chrono>
#include <concepts>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "init/rc/keyword.h"
#include "init/rc/script.h"

namespace zygote::init {

// A period is limited to a year, because a much longer one would overflow the clock's count of nanoseconds.
inline constexpr int kMaxPeriodSeconds = 366 * 24 * 60 * 60;

template <std::integral Integer>
Integer parse_number(std::string_view text, Integer min = 0, Integer max = std::numeric_limits<Integer>::max()) {
  const std::optional<Integer> value = parse_integer<Integer>(text);
  if (value && *value >= min && *value <= max) return *value;
  throw Error(concat('"', text, "\" is not a number from ", min, " to ", max));
}

mode_t parse_mode(std::string_view text);

inline uint16_t parse_port(std::string_view text) { return parse_number<uint16_t>(text, 1); }

// Parses the arguments RESOURCE SOFT HARD.
ResourceLimit parse_rlimit(Arguments arguments);

// Parses a number of minutes. Returns nothing for "off".
std::optional<std::chrono::minutes> parse_critical_window(std::string_view text);

// Parses a value of the property sys.powerctl, which is shutdown[,REASON] or reboot[,TARGET]. Returns nothing for any
// other text.
std::optional<Ending> parse_power_control(std::string_view text);

// Returns the timeout from the arguments PATH [SECONDS] of `wait`. The seconds may have a fraction.
std::chrono::milliseconds parse_wait_timeout(Arguments arguments);

// Returns a syslog level. The text is the level's number, its name in syslog, or its name on Android.
int parse_log_level(std::string_view text);

struct DirectorySpec {
  std::string path;
  std::optional<mode_t> mode;
  std::string user;
  std::string group;
};

// Parses the arguments PATH [MODE [USER [GROUP]]]. Android's encryption= and key= may follow them, and are ignored.
DirectorySpec parse_mkdir(Arguments arguments);

// Parses the arguments [[LABEL [USER [GROUP...]]] --] PROGRAM [ARGUMENT...] of `exec`, and returns a oneshot service
// that runs the program.
ServiceSpec parse_exec(Arguments arguments);

// Parses the arguments [FLAG] NAME, and returns whether the flag is there.
bool parse_leading_flag(Arguments arguments, std::string_view flag);

void check_variable_name(std::string_view name);

// Returns `name`, or throws Error if it is empty. An empty name would be taken to mean init's own account.
const std::string& checked_account(const std::string& name);

}  // namespace zygote::init
