#pragma once

// A request may be a whole java command. Unless the shared template fits it, the daemon starts zygote-template with
// kLaunchOption and the fingerprint of its own build. That process holds no JVM. It behaves as a child does, up to its
// plan and its request, and then executes zygote-service with a ServiceOrder as its arguments.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

inline constexpr std::string_view kLaunchOption = "--launch";

// The -D options with this prefix are a service's settings. docs/services.md lists them.
inline constexpr std::string_view kServiceSettingPrefix = "-Dzygote.service.";

struct ServiceOrder {
  enum class Task {
    kRun,     // become the service
    kResume,  // the same, in a process that has just saved the service's checkpoint
    kGiveUp,  // the same without the checkpoint, in a process whose restore has failed half-way
    kBuild,   // make the image for the service's next start, unless it has a good one
    kLearn,   // the same after a brief run, when the page cache shows which pages of the image a start needs
    kCheck,   // only say why java would reject the words
  };

  // Throws Error unless the arguments are from command().
  static ServiceOrder parse(std::span<const std::string> arguments);
  // The first word is the path of zygote-service.
  [[nodiscard]] std::vector<std::string> command() const;

  Task task = Task::kRun;
  std::string java_home;
  std::string cache;  // a folder of the service's account; if it is empty, zjava's folders serve
  int log = -1;       // a socket that takes one line for the daemon's log in each packet
  uint32_t learn_seconds = 0;
  std::string name;                // may be empty
  std::vector<std::string> words;  // java's arguments
};

}  // namespace zygote
