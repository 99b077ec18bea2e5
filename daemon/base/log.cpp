#include "daemon/base/log.h"

#include <array>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "protocol/text.h"

namespace zygote::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("zygoted", std::make_shared<spdlog::sinks::stderr_sink_st>());
  return instance;
}

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return kLevels.at(static_cast<size_t>(level));
}

}  // namespace

void set_level(Level level) { logger().set_level(to_spdlog(level)); }

void write(Level level, std::string_view message) {
  if (logger().should_log(to_spdlog(level))) logger().log(to_spdlog(level), spdlog::string_view_t(printable(message)));
}

}  // namespace zygote::log
