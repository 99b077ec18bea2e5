#include "base/jdk/boot_environment.h"

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

// HOME is listed because the JDK may take user.home from it, for an account that has no passwd entry.
constexpr std::array kBootVariables = {
    "LANG=", "LANGUAGE=", "LC_", "LOCPATH=", "GCONV_PATH=", "NLSPATH=", "MALLOC_", "GLIBC_TUNABLES=", "HOME=", "LD_"};

constexpr std::array kFreshProcessVariables = {"LD_PRELOAD=",           "LD_AUDIT=",        "LD_DEBUG=",
                                               "LD_PROFILE=",           "LD_SHOW_AUXV=",    "LD_TRACE_LOADED_OBJECTS=",
                                               "_JAVA_LAUNCHER_DEBUG=", "_JAVA_SR_SIGNUM=", "_JAVA_SPLASH_",
                                               "JDK_ALTERNATE_VM="};

}  // namespace

std::vector<std::string> boot_environment() { return boot_environment(all_variables()); }

std::vector<std::string> boot_environment(std::span<const std::string_view> variables) {
  std::vector<std::string> entries;
  for (const std::string_view text : variables) {
    const auto starts_entry = [&](std::string_view prefix) { return text.starts_with(prefix); };
    if (std::ranges::any_of(kFreshProcessVariables, starts_entry) && text != "LD_PRELOAD=") {
      throw Error(concat(text.substr(0, text.find('=')), " is set"));
    }
    if (std::ranges::any_of(kBootVariables, starts_entry)) entries.emplace_back(text);
  }
  std::ranges::sort(entries);
  return entries;
}

// Under java, the launcher's RPATH lets a JNI library depend on the JDK's own libraries. LD_LIBRARY_PATH does the same
// for the template. The dynamic loader reads it only at exec(), so the template restores it before the JVM starts.
std::vector<std::string> template_environment(const std::string& java_home) {
  constexpr std::string_view kName = "LD_LIBRARY_PATH=";
  std::vector<std::string> entries = boot_environment();
  std::erase_if(entries, [kName](const std::string& entry) { return entry.starts_with(kName); });
  const std::string given = variable("LD_LIBRARY_PATH").value_or("");
  entries.push_back(concat(kName, java_home, "/lib", given.empty() ? "" : ":", given));
  return entries;
}

}  // namespace zygote
