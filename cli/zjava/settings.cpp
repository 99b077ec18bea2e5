#include "cli/zjava/settings.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/json/fields.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/folders.h"

namespace zygote {
namespace {

// The result is empty if the user has no folder for configuration.
std::string settings_path() {
  const std::optional<std::string> folder = base_folder("XDG_CONFIG_HOME", ".config");
  return folder ? *folder + "/zygote/zjava.json" : "";
}

// If the power failed while the file was being written, it may have its full length but hold only zeros.
bool is_blank(std::string_view text) {
  return trim(without_byte_order_mark(text)).find_first_not_of('\0') == std::string_view::npos;
}

}  // namespace

constexpr void describe(auto& field, WarmUp& warm_up) {
  field("command", warm_up.command);
  field("directory", warm_up.directory);
  field("environment", warm_up.environment);
  field("trust", warm_up.trust);
  field("rounds", warm_up.rounds);
}

void describe(auto& field, ZjavaSettings& settings) {
  field("max_templates", settings.max_templates);
  field("idle_seconds", settings.idle_seconds);
  field("max_cache_mib", settings.max_cache_mib);
  field("warm_ups", settings.warm_ups);
}

std::optional<WarmUp> ZjavaSettings::warm_up_for(const Program& program) const {
  for (const auto& [name, warm_up] : warm_ups) {
    const bool names_jar = program.mode == LaunchMode::kJar && name.starts_with('/');
    if (names_jar ? canonical_path(name) == canonical_path(program.target) : name == program.target) return warm_up;
  }
  return std::nullopt;
}

ZjavaSettings load_zjava_settings() {
  ZjavaSettings settings;
  const std::string path = settings_path();
  const UniqueFd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // After su or sudo, HOME may still belong to another user. We ignore that user's file, or its warm-up commands would
  // run with our privileges.
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) < 0 || (status.st_uid != ::geteuid() && status.st_uid != 0))
    return settings;
  if (!S_ISREG(status.st_mode)) return settings;
  try {
    const std::string text = read_to_end(file.get());
    if (is_blank(text)) return settings;
    json::read_document(path, text, settings);
  } catch (const Error& error) {
    throw SettingsError(error.what());
  }
  if (settings.max_templates == 0) throw SettingsError(path + ": max_templates must be at least 1");
  if (settings.idle_seconds == 0) throw SettingsError(path + ": idle_seconds must be at least 1");
  if (settings.max_cache_mib == 0) throw SettingsError(path + ": max_cache_mib must be at least 1");
  for (const auto& [name, warm_up] : settings.warm_ups) {
    if (trim(warm_up.command).empty()) throw SettingsError(concat(path, ": the warm-up for ", name, " is empty"));
    if (!warm_up.directory.empty() && !warm_up.directory.starts_with('/')) {
      throw SettingsError(concat(path, ": the directory of the warm-up for ", name, " is not absolute"));
    }
  }
  return settings;
}

std::string save_warm_up(const std::string& program, const WarmUp& warm_up) {
  std::string path = settings_path();
  if (path.empty()) throw Error("neither HOME nor XDG_CONFIG_HOME names a folder for zjava.json");
  make_private_folder(std::string(parent_folder(path)));
  const std::optional<std::string> real_path = canonical_path(path);
  const std::string text = real_path ? read_file(*real_path) : "";
  json::Value settings = is_blank(text) ? json::Value::object() : json::parse(text);
  settings["warm_ups"][program] = json::write(warm_up, json::Defaults::kOmit);
  replace_file(real_path.value_or(path), settings.dump(2) + '\n');
  return path;
}

std::string daemon_settings(const RequestedTemplate& requested, size_t jar_count, BootLimit boot_limit) {
  const std::span<const HeldJar> jars = std::span(requested.jars).first(jar_count);
  std::vector<std::string> class_path;
  for (const HeldJar& jar : jars) class_path.push_back(jar.path);
  std::vector<std::string> vm_options = requested.vm_options;
  if (const std::optional<std::string> option = option_with_urls(jars)) vm_options.push_back(*option);
  json::Value settings{{"class_path", json::write(class_path, json::Defaults::kWrite)},
                       {"vm_options", json::write(vm_options, json::Defaults::kWrite)},
                       {"log_level", "error"}};
  if (boot_limit == BootLimit::kNone) settings["boot_timeout"] = UINT32_MAX;
  const json::Value warm_up = json::write(requested.warm_up.value_or(WarmUp()), json::Defaults::kOmit);
  for (const auto& [key, value] : warm_up.get_ref<const json::Value::object_t&>()) {
    settings[key == "command" ? "warm_up" : "warm_up_" + key] = value;
  }
  if (requested.class_path_of_warm_up)
    settings["warm_up_class_path"] = json::from_bytes(*requested.class_path_of_warm_up);
  return json::print(settings);
}

}  // namespace zygote
