#include "cli/zjava/settings.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/json/fields.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/folders.h"

namespace zygote {

void describe(auto& field, ZjavaSettings& settings) {
  field("max_templates", settings.max_templates);
  field("idle_seconds", settings.idle_seconds);
  field("max_cache_mib", settings.max_cache_mib);
  field("warm_ups", settings.warm_ups);
}

std::optional<std::string> ZjavaSettings::warm_up_for(const Program& program) const {
  for (const auto& [name, command] : warm_ups) {
    const bool names_jar = program.mode == LaunchMode::kJar && name.starts_with('/');
    if (names_jar ? canonical_path(name) == canonical_path(program.target) : name == program.target) return command;
  }
  return std::nullopt;
}

ZjavaSettings load_zjava_settings() {
  ZjavaSettings settings;
  const std::optional<std::string> folder = base_folder("XDG_CONFIG_HOME", ".config");
  if (!folder) return settings;
  const std::string path = *folder + "/zygote/zjava.json";
  const UniqueFd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // After su or sudo, HOME may still belong to another user. We ignore that user's file, or its warm-up commands would
  // run with our privileges.
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) < 0 || (status.st_uid != ::geteuid() && status.st_uid != 0))
    return settings;
  if (!S_ISREG(status.st_mode)) return settings;
  try {
    const std::string text = read_to_end(file.get());
    // If the power failed while the file was being written, it may have its full length but hold only zeros.
    if (trim(without_byte_order_mark(text)).find_first_not_of('\0') == std::string_view::npos) return settings;
    json::read_document(path, text, settings);
  } catch (const Error& error) {
    throw SettingsError(error.what());
  }
  if (settings.max_templates == 0) throw SettingsError(path + ": max_templates must be at least 1");
  if (settings.idle_seconds == 0) throw SettingsError(path + ": idle_seconds must be at least 1");
  if (settings.max_cache_mib == 0) throw SettingsError(path + ": max_cache_mib must be at least 1");
  for (const auto& [name, command] : settings.warm_ups) {
    if (trim(command).empty()) throw SettingsError(concat(path, ": the warm-up for ", name, " is empty"));
  }
  return settings;
}

std::string daemon_settings(const RequestedTemplate& requested, size_t jar_count) {
  const std::span<const std::string> jars = std::span(requested.jars).first(jar_count);
  return json::print({{"class_path", json::write(std::vector(jars.begin(), jars.end()), json::Defaults::kWrite)},
                      {"vm_options", json::write(requested.vm_options, json::Defaults::kWrite)},
                      {"log_level", "error"},
                      {"warm_up", json::from_bytes(requested.warm_up.value_or(""))}});
}

}  // namespace zygote
