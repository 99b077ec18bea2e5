#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/messages.h"

namespace zygote::android {

// What --start-child-zygote takes from the arguments of the class.
struct ChildZygote {
  std::string socket;  // a name in Linux's abstract namespace
  std::optional<uint32_t> first_uid;
  std::optional<uint32_t> last_uid;
};

struct Command {
  enum class Kind {
    kSpawn,
    kQueryAbiList,
    kGetPid,
    kPreloadDefault,
    kBootCompleted,
    kEnablePool,
    kDisablePool,
    kAndroidOnly,  // a query that means nothing outside Android, and is answered with 0
  };

  Kind kind = Kind::kSpawn;
  SpawnRequest spawn;
  std::optional<ChildZygote> child_zygote;
  std::vector<std::string> ignored_options;  // those that mean nothing outside Android
};

// Throws Error naming the argument at fault.
Command parse_command(std::span<const std::string> arguments);

}  // namespace zygote::android
