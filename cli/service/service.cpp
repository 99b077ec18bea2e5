#include "cli/service/service.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/process/settings.h"
#include "base/text.h"
#include "cli/zjava/argument_files.h"
#include "cli/zjava/java_command.h"

namespace zygote {
namespace {

Trust parse_trust(std::string_view text) {
  for (const auto& [level, name] : enum_names(Trust{})) {
    if (name == text) return level;
  }
  throw Error("it must be same_options, any_arguments or full");
}

uint32_t parse_rounds(std::string_view text) {
  const uint32_t rounds = parse_integer<uint32_t>(text).value_or(0);
  if (rounds < 2) throw Error("it must be a number from 2 up");
  return rounds;
}

void apply_setting(ServiceSettings& settings, WarmUp& warm_up, std::string_view name, const std::string& value) {
  if (trim(value).empty()) throw Error("it needs a value");
  if (name == "warm_up") {
    warm_up.command = value;
  } else if (name == "warm_up_rounds") {
    warm_up.rounds = parse_rounds(value);
  } else if (name == "warm_up_trust") {
    warm_up.trust = parse_trust(value);
  } else if (name == "warm_up_variables") {
    for (const std::string& each : split(value, ',')) {
      if (const auto text = variable(each.c_str())) warm_up.environment.push_back(concat(each, '=', *text));
    }
  } else if (name == "checkpoint") {
    settings.wants_checkpoint = true;
    settings.checkpoint_delay.reset();
    if (value != "manual") settings.checkpoint_delay.emplace(parse_milliseconds(value));
  } else if (name == "checkpoint_command") {
    settings.checkpoint_command = split_option_variable(value);
  } else {
    throw Error("there is no such setting");
  }
}

}  // namespace

ServiceSettings ServiceSettings::of(std::span<const std::string> words) {
  ServiceSettings settings;
  WarmUp warm_up;
  for (const std::string& option : outline_java_command(words).options) {
    if (!option.starts_with(kServiceSettingPrefix)) continue;
    const size_t equals = std::min(option.find('='), option.size());
    const std::string name = option.substr(0, equals);
    try {
      apply_setting(settings, warm_up, std::string_view(name).substr(kServiceSettingPrefix.size()),
                    option.substr(std::min(equals + 1, option.size())));
    } catch (const Error& error) {
      throw Error(concat(name, ": ", error.what()));
    }
  }
  if (!settings.checkpoint_command.empty()) {
    if (settings.wants_checkpoint && !settings.checkpoint_delay) throw Error("a manual checkpoint takes no command");
    if (!std::exchange(settings.wants_checkpoint, true)) settings.checkpoint_delay.emplace(0);
  }
  if (!warm_up.command.empty()) {
    if (settings.wants_checkpoint) throw Error("a service can have a warm-up or a checkpoint, but not both");
    warm_up.directory = canonical_path(".").value_or("/");
    settings.warm_up = std::move(warm_up);
  }
  return settings;
}

Service::Service(ServiceOrder given) : order(std::move(given)), settings(ServiceSettings::of(order.words)) {}

ToolCommand Service::command() const {
  return {.tool = "java", .arguments = order.words, .java_home = order.java_home};
}

void Service::log(std::string_view line) const {
  if (order.log >= 0) {
    ::send(order.log, line.data(), line.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  } else {
    (void)std::fputs(concat("zygote: ", printable(line), '\n').c_str(), stderr);
  }
}

}  // namespace zygote
