#include "daemon/spawn/shared_fit.h"

#include <algorithm>
#include <filesystem>

#include "base/jdk/boot_environment.h"
#include "base/jdk/class_path.h"
#include "base/jdk/vm_options.h"
#include "base/text.h"
#include "protocol/template/service_order.h"

namespace zygote {
namespace {

// An app gets its own HOME.
bool has_environment_of_template(const SpawnRequest& request) {
  const auto without_home = [](std::vector<std::string> entries) {
    std::erase_if(entries, [](const std::string& entry) { return entry.starts_with("HOME="); });
    return entries;
  };
  const auto adds_options = [](const std::string& entry) {
    return entry.starts_with("JAVA_TOOL_OPTIONS=") || entry.starts_with("JDK_JAVA_OPTIONS=") ||
           entry.starts_with("_JAVA_OPTIONS=");
  };
  try {
    const std::vector<std::string_view> variables(request.environment.begin(), request.environment.end());
    return std::ranges::none_of(request.environment, adds_options) &&
           without_home(boot_environment(variables)) == without_home(boot_environment());
  } catch (const Error&) {
    return false;  // LD_PRELOAD and the like need a process of their own.
  }
}

bool is_own_property(const std::string& option) {
  if (!option.starts_with("-D") || option.starts_with(kServiceSettingPrefix)) return false;
  const std::string name = option.substr(2, option.find('=') - 2);
  return !name.empty() && !is_jdk_property(name);
}

}  // namespace

std::optional<Program> program_for_shared_template(const SpawnRequest& request, const std::string& directory,
                                                   const Config& config) {
  const std::vector<std::string>& words = request.java;
  Program program{.shown_vm_options = std::vector<std::string>()};
  std::vector<std::string> class_path;
  std::span<const std::string> unmatched_options = config.vm_options;
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-'); ++word) {
    if ((*word == "-cp" || *word == "-classpath" || *word == "--class-path") && word + 1 != words.end()) {
      class_path = {*++word};
      continue;
    }
    program.shown_vm_options->push_back(*word);
    if (!unmatched_options.empty() && *word == unmatched_options.front()) {
      unmatched_options = unmatched_options.subspan(1);
    } else if (is_own_property(*word)) {
      program.properties.push_back(word->substr(2));
    } else {
      return std::nullopt;
    }
  }
  const bool names_class =
      word != words.end() && !word->empty() && !word->starts_with('@') && !word->ends_with(".java");
  if (!names_class || class_path.empty() || !unmatched_options.empty() || !config.restore.empty() ||
      !config.start.empty() || !has_environment_of_template(request) ||
      resolve_entries(directory, class_path) != resolve_entries(std::filesystem::current_path(), config.class_path)) {
    return std::nullopt;
  }
  if (class_path.front().find('*') == std::string::npos) program.shown_class_path = class_path.front();
  program.target = *word;
  program.arguments.assign(word + 1, words.end());
  program.shown_command_line = {"java"};
  program.shown_command_line.insert(program.shown_command_line.end(), words.begin(), words.end());
  return program;
}

}  // namespace zygote
