#include "cli/zygotectl/env_command.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/files.h"
#include "base/jdk/jdk.h"
#include "base/jdk/linked_jdk.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zygotectl/jdk_links.h"

// The functions here change this process's own variables, and the differences are then printed for the shell.
//
// PATH does not get the JDK of links. SDKMAN switches JDKs by editing its own entry of PATH, and jenv by what its shim
// reads, so a fixed JDK in front of those would defeat them. PATH gets a zjava that takes the next java instead.

namespace zygote {
namespace {

// These say what `env` has done, so that it can be undone.
constexpr const char* kOurBin = "ZYGOTE_BIN";
constexpr const char* kOurJavaHome = "ZYGOTE_JAVA_HOME";
constexpr const char* kOldJavaHome = "ZYGOTE_OLD_JAVA_HOME";

void set_variable(const char* name, const std::optional<std::string>& value) {
  check(value ? ::setenv(name, value->c_str(), 1) : ::unsetenv(name), concat("cannot set ", name));
}

void warn(std::string_view text) { write_all(STDERR_FILENO, concat("zygotectl: ", printable(text), '\n')); }

// If JAVA_HOME is no longer what we set, then the user has chosen another JDK since, and it stays.
void turn_off() {
  const std::optional<std::string> bin = variable(kOurBin);
  const std::optional<std::string> home = variable(kOurJavaHome);
  if (const std::optional<std::string> path = variable("PATH")) {
    std::vector<std::string> entries = split(*path, ':');
    std::erase(entries, bin);
    if (const std::optional<std::string> real = home ? jdk_behind_links(*home) : std::nullopt) {
      std::ranges::replace(entries, *home + "/bin", *real + "/bin");
    }
    set_variable("PATH", join(entries, ":"));
  }
  if (home && variable("JAVA_HOME") == home) set_variable("JAVA_HOME", variable(kOldJavaHome));
  for (const char* name : {kOurBin, kOurJavaHome, kOldJavaHome}) set_variable(name, std::nullopt);
}

ToolFile first_java_on_path() {
  for (const std::string& place : places_of_tool("java")) {
    if (std::optional<ToolFile> java = examine_tool(place)) return *std::move(java);
  }
  throw_tool_is_missing("java");
}

// Links in the path are kept where possible, because an upgrade or `sdk default` moves a link such as "current".
// Returns nothing if a script chooses the JDK anew for each command.
std::optional<std::string> chosen_jdk() {
  std::string home = variable("JAVA_HOME").value_or("");
  if (home.empty()) {
    const ToolFile java = first_java_on_path();
    if (!java.launcher) return std::nullopt;
    const std::string canonical = jdk_of_tool(java).home;
    home = parent_folder(parent_folder(java.path));
    if (canonical_path(home) != canonical) home = canonical;
  }
  home = std::filesystem::absolute(home);
  const std::string java = home + "/bin/java";
  if (!examine_tool(java)) throw Error(concat("JAVA_HOME does not name a JDK: there is no ", java));
  return home;
}

std::string linked_jdk(const JdkLinks& links, const std::string& home) {
  return jdk_behind_links(home) ? home : links.make_jdk(home);
}

std::string why_jdk_is_unknown() {
  return concat(first_java_on_path().path, " is a script that chooses the JDK, and JAVA_HOME is not set");
}

void warn_unless_supported(const std::string& home) {
  try {
    jdk_of_tool(examine_tool(home + "/bin/java").value()).require_supported();
  } catch (const Error& error) {
    warn(concat("this JDK will be no faster: ", error.what()));
  }
}

void turn_on() {
  const std::optional<std::string> home = chosen_jdk();
  const JdkLinks links;
  const std::string bin = links.make_bin_folder();
  if (home) {
    warn_unless_supported(*home);
    set_variable(kOldJavaHome, variable("JAVA_HOME"));
    set_variable(kOurJavaHome, linked_jdk(links, *home));
    set_variable("JAVA_HOME", variable(kOurJavaHome));
  } else {
    warn(concat(why_jdk_is_unknown(), "; offer it the JDK that `JAVA_HOME=DIR zygotectl env --print-home` prints"));
  }
  std::vector<std::string> entries = split(variable("PATH").value_or("/bin:/usr/bin"), ':');
  std::erase(entries, bin);
  entries.insert(entries.begin(), bin);
  set_variable("PATH", join(entries, ":"));
  set_variable(kOurBin, bin);
}

// Between single quotes, fish gives a meaning to a backslash and the other shells do not. Outside them, all agree.
std::string quoted_for_shell(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted += letter == '\'' || letter == '\\' ? concat("'\\", letter, '\'') : std::string(1, letter);
  }
  return quoted + '\'';
}

std::string shell_command(bool is_fish, const char* name, const std::optional<std::string>& value) {
  if (!value) return concat(is_fish ? "set -e -g " : "unset ", name, ";\n");
  return concat(is_fish ? "set -gx " : "export ", name, is_fish ? ' ' : '=', quoted_for_shell(*value), ";\n");
}

// SHELL names the login shell, which need not be the one that reads our output.
bool is_called_by_fish() {
  return file_name(link_target(AT_FDCWD, concat("/proc/", ::getppid(), "/exe").c_str())).starts_with("fish");
}

}  // namespace

void print_environment(const ClientOptions& options) {
  std::vector<std::pair<const char*, std::optional<std::string>>> before;
  for (const char* name : {"JAVA_HOME", "PATH", kOurBin, kOurJavaHome, kOldJavaHome}) {
    before.emplace_back(name, variable(name));
  }
  turn_off();
  if (options.prints_home) {
    const std::optional<std::string> home = chosen_jdk();
    if (!home) throw Error(why_jdk_is_unknown());
    return write_all(STDOUT_FILENO, linked_jdk(JdkLinks(), *home) + '\n');
  }
  if (!options.off) turn_on();

  const bool is_fish = options.shell.empty() ? is_called_by_fish() : options.shell == "fish";
  std::string commands;
  for (const auto& [name, old_value] : before) {
    // The output of `env` is whole even if nothing has changed, since it may be saved for another shell.
    const std::optional<std::string> value = variable(name);
    if (value != old_value || (value && !options.off)) commands += shell_command(is_fish, name, value);
  }
  write_all(STDOUT_FILENO, commands);
}

}  // namespace zygote
