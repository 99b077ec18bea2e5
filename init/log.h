#pragma once

#include <string_view>

namespace zygote::init {

// The values are syslog's, which the `loglevel` command takes.
enum class LogLevel { kError = 3, kWarning = 4, kInfo = 6, kDebug = 7 };

// One line on standard error. Control characters are escaped.
void log(LogLevel level, std::string_view message);

// Hides what is less urgent than this syslog level.
void set_log_level(int level);

}  // namespace zygote::init
