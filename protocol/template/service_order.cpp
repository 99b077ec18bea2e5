#include "protocol/template/service_order.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr auto kTaskNames = std::to_array<std::string_view>({"run", "resume", "give-up", "build", "learn", "check"});

}  // namespace

ServiceOrder ServiceOrder::parse(std::span<const std::string> arguments) {
  constexpr size_t kFixedArguments = 6;
  const auto* const task = std::ranges::find(kTaskNames, arguments.empty() ? "" : arguments[0]);
  if (arguments.size() < kFixedArguments || task == kTaskNames.end()) {
    throw Error("only zygoted and zygote-init run this program; use zygotectl spawn --java, or zjava");
  }
  return {.task = static_cast<Task>(task - kTaskNames.begin()),
          .java_home = arguments[1],
          .cache = arguments[2],
          .log = parse_integer<int>(arguments[3]).value_or(-1),
          .learn_seconds = parse_integer<uint32_t>(arguments[4]).value_or(0),
          .name = arguments[5],
          .words = {arguments.begin() + kFixedArguments, arguments.end()}};
}

std::vector<std::string> ServiceOrder::command() const {
  std::vector<std::string> command{installed_file("lib/zygote/zygote-service"),
                                   std::string(kTaskNames.at(static_cast<size_t>(task))),
                                   java_home,
                                   cache,
                                   concat(log),
                                   concat(learn_seconds),
                                   name};
  command.insert(command.end(), words.begin(), words.end());
  return command;
}

}  // namespace zygote
