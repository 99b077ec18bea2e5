#include "init/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "protocol/text.h"

namespace zygote::init {
namespace {

spdlog::logger& init_logger() {
  static spdlog::logger logger("init", std::make_shared<spdlog::sinks::stderr_sink_st>());
  return logger;
}

spdlog::level::level_enum from_syslog(int level) {
  if (level >= static_cast<int>(LogLevel::kDebug)) return spdlog::level::debug;
  if (level >= static_cast<int>(LogLevel::kInfo)) return spdlog::level::info;
  if (level >= static_cast<int>(LogLevel::kWarning)) return spdlog::level::warn;
  return level == static_cast<int>(LogLevel::kError) ? spdlog::level::err : spdlog::level::off;
}

}  // namespace

void log(LogLevel level, std::string_view message) {
  init_logger().log(from_syslog(static_cast<int>(level)), spdlog::string_view_t(printable(message)));
}

void set_log_level(int level) { init_logger().set_level(from_syslog(level)); }

}  // namespace zygote::init
