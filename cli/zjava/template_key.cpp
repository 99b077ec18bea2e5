#include "cli/zjava/template_key.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/jdk/boot_environment.h"
#include "base/jdk/vm_options.h"
#include "base/paths.h"
#include "base/text.h"
#include "protocol/image/binary.h"
#include "protocol/image/conditions.h"

namespace zygote {
namespace {

constexpr std::string_view kModulePath = "--module-path=";

// 64-bit FNV-1a over a sequence of strings.
class KeyHash {
 public:
  void add(std::string_view text) {
    for (const char character : text) mix(static_cast<unsigned char>(character));
    mix(0);
  }

  [[nodiscard]] std::string text() const {
    std::string digits;
    for (unsigned shift = 0; shift < 64; shift += 4)
      digits += std::string_view("0123456789abcdef")[(value_ >> shift) % 16];
    return digits;
  }

 private:
  void mix(unsigned char byte) { value_ = (value_ ^ byte) * 0x100000001b3U; }

  uint64_t value_ = 0xcbf29ce484222325U;
};

// The module system does not resolve symbolic links in the module path, so this does not resolve them either.
std::string absolute_module_path(std::string_view module_path) {
  const std::optional<std::string> folder = canonical_path(".");
  std::vector<std::string> entries = split(module_path, ':');
  for (std::string& entry : entries) {
    if (entry.starts_with('/')) continue;
    if (!folder || folder->find(':') != std::string::npos) throw Error("the module path cannot be made absolute");
    entry = concat(*folder, '/', entry);
  }
  return join(entries, ":");
}

}  // namespace

DividedCommand divide_command(const Jdk& jdk, JavaCommand command, std::optional<WarmUp> warm_up) {
  Program& program = command.program;
  // A warm-up runs in the template, where it would miss whatever a folder before its jars holds.
  ClassPathJars found = warm_up ? jars_at_start(program.class_path) : jars_among_folders(program.class_path);
  const bool is_named_by_manifest = program.mode == LaunchMode::kJar && !found.main_class.empty();
  std::string program_name = is_named_by_manifest ? found.main_class : program.target;
  RequestedTemplate requested{
      .jdk = jdk,
      .vm_options = std::move(command.options_for_agents),
      .environment = boot_environment(),
      .jars = std::move(found.jars),
      .warm_up = std::move(warm_up),
      .is_for_javac = program.mode == LaunchMode::kSource ||
                      (program.mode == LaunchMode::kModule && program.target.starts_with("jdk.compiler"))};
  // An app gets its own HOME, so only a warm-up's code could keep the template's.
  if (!requested.warm_up) {
    std::erase_if(requested.environment, [](const std::string& entry) { return entry.starts_with("HOME="); });
  }
  if (requested.warm_up) requested.class_path_of_warm_up = program.shown_class_path;
  requested.conditions = present_conditions(requested.environment);
  // This property makes the template grant the access that the jar's manifest asks for. See ManifestGrants.java.
  if (requested.warm_up && program.mode == LaunchMode::kJar) requested.vm_options.emplace_back("-Dzygote.warmsUpJar");
  for (std::string& option : command.vm_options) {
    const size_t equals = option.find('=');
    if (option.starts_with("-D") && !requested.warm_up && !is_jdk_property(option.substr(2, equals - 2))) {
      program.properties.push_back(concat(option.substr(2), equals == std::string::npos ? "=" : ""));
    } else if (option.starts_with(kModulePath)) {
      const std::string module_path = option.substr(kModulePath.size());
      program.properties.push_back("jdk.module.path=" + module_path);
      requested.vm_options.push_back(concat(kModulePath, absolute_module_path(module_path)));
    } else {
      requested.vm_options.push_back(std::move(option));
    }
  }
  return {std::move(requested), std::move(program), std::move(program_name)};
}

std::vector<TemplateKey> template_keys(const RequestedTemplate& requested) {
  KeyHash profile;
  profile.add(concat(requested.jdk.home, ' ', requested.jdk.release, requested.is_for_javac ? " javac" : ""));
  for (const std::string& option : requested.vm_options) profile.add(option);

  KeyHash name = profile;
  for (const Condition& condition : requested.conditions) name.add(condition.value);
  for (const std::string& entry : requested.environment) name.add(entry);
  if (requested.warm_up) name.add(concat(binary::encode(*requested.warm_up), ::geteuid()));

  std::vector<TemplateKey> keys{{name.text(), profile.text(), 0}};
  for (const HeldJar& jar : requested.jars) {
    name.add(jar.path);
    name.add(jar.url);
    profile.add(jar.path);
    keys.push_back({name.text(), profile.text(), keys.size()});
  }
  std::ranges::reverse(keys);
  // A template with fewer jars might lack the warm-up's classes.
  if (requested.warm_up) keys.resize(1);
  return keys;
}

}  // namespace zygote
