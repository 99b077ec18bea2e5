#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/error.h"
#include "cli/zjava/template_key.h"
#include "protocol/messages.h"

namespace zygote {

// An error in the user's settings file. zjava fails instead of falling back to java, or nobody would notice the error.
class SettingsError : public Error {
 public:
  using Error::Error;
};

struct ZjavaSettings {
  uint32_t max_templates = 64;
  uint32_t idle_seconds = 30 * 24 * 60 * 60;
  uint32_t max_cache_mib = 2048;
  // Maps a main class, a module or a jar's absolute path to its warm-up.
  std::map<std::string, WarmUp> warm_ups;

  [[nodiscard]] std::optional<WarmUp> warm_up_for(const Program& program) const;
};

// Reads zygote/zjava.json in the user's XDG configuration folder, if it is there and is this user's or root's. An
// empty file means the defaults. Throws SettingsError.
ZjavaSettings load_zjava_settings();

// Adds or replaces a program's warm-up in that file, and returns the file's path. Throws Error.
std::string save_warm_up(const std::string& program, const WarmUp& warm_up);

// A service's boot needs no limit of its own, since the daemon limits the whole build by its build_timeout.
enum class BootLimit { kUsual, kNone };

// Returns a configuration for zygoted, with the requested template's VM options, warm-up and first `jar_count` jars.
std::string daemon_settings(const RequestedTemplate& requested, size_t jar_count, BootLimit boot_limit);

}  // namespace zygote
