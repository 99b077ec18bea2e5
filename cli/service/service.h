#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "cli/zjava/real_java.h"
#include "cli/zjava/template_key.h"
#include "protocol/template/service_order.h"

namespace zygote {

// What a command's -Dzygote.service.* options say. docs/services.md describes each.
struct ServiceSettings {
  // Throws Error for an unknown name or a bad value.
  static ServiceSettings of(std::span<const std::string> words);

  std::optional<WarmUp> warm_up;
  bool wants_checkpoint = false;
  std::optional<std::chrono::milliseconds> checkpoint_delay;  // unset if the app or its operator chooses the moment
  std::vector<std::string> checkpoint_command;
};

// The java command that this process is to run or to build for.
struct Service {
  // Throws Error as ServiceSettings::of() does.
  explicit Service(ServiceOrder given);

  [[nodiscard]] ToolCommand command() const;

  // Writes to the daemon's log, and never waits for it. Without that, it writes to standard error.
  void log(std::string_view line) const;

  ServiceOrder order;
  ServiceSettings settings;
};

}  // namespace zygote
