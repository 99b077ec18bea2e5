#include "cli/zjava/real_java.h"

#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/linked_jdk.h"
#include "base/text.h"
#include "cli/zjava/wrapper_notes.h"

namespace zygote {
namespace {

std::string agent_library(std::string_view name) { return installed_file(concat("lib/zygote/lib", name, ".so")); }

// In -agentpath, the first equals sign ends the library's path, so the path itself must not have one.
bool can_load_agent(std::string_view name) {
  const std::string library = agent_library(name);
  return library.find('=') == std::string::npos && ::access(library.c_str(), R_OK) == 0;
}

// This is the path that was given to execve(). A caller can put anything in argv[0].
const char* executed_path() { return reinterpret_cast<const char*>(::getauxval(AT_EXECFN)); }

// Ant and Debian's wrapper scripts run the program that JAVACMD or JAVA_CMD names, instead of the java in JAVA_HOME.
bool is_named_by_script_variable(const ToolCommand& command) {
  return command.called_as.starts_with('/') &&
         (variable("JAVACMD") == command.called_as || variable("JAVA_CMD") == command.called_as);
}

bool is_link_that_ran_us(const std::string& place) {
  struct stat link {};
  struct stat executed {};
  return ::lstat(place.c_str(), &link) == 0 && ::lstat(executed_path(), &executed) == 0 &&
         link.st_dev == executed.st_dev && link.st_ino == executed.st_ino;
}

// If a wrapper comes before our own link on PATH, the command has presumably reached us through that wrapper, which
// must not run a second time.
bool stands_before_our_link(std::span<const std::string> on_path, size_t index) {
  const auto own_link = std::ranges::find_if(on_path, is_link_that_ran_us);
  return own_link != on_path.end() && std::cmp_less(index, own_link - on_path.begin());
}

}  // namespace

ToolFile find_real_tool(const ToolCommand& command) {
  if (!command.java_home.empty()) {
    if (auto tool = examine_tool(concat(command.java_home, "/bin/", command.tool))) return *std::move(tool);
    throw Error(concat("cannot run ", command.java_home, "/bin/", command.tool));
  }
  if (const std::optional<std::string> home = jdk_behind_tool(executed_path())) {
    if (std::optional<ToolFile> tool = examine_tool(concat(*home, "/bin/", command.tool))) return *std::move(tool);
    throw Error(concat(executed_path(), " stands for the JDK at ", *home, ", which has no bin/", command.tool));
  }
  std::vector<std::string> places = places_of_tool(command.tool);
  const bool has_java_home = !variable("JAVA_HOME").value_or("").empty();
  const bool is_named = is_named_by_script_variable(command);
  if (is_named && has_java_home) std::rotate(places.begin(), places.end() - 1, places.end());
  const std::span<const std::string> on_path = std::span(places).first(places.size() - (has_java_home ? 1 : 0));

  std::optional<ToolFile> last_resort;
  for (size_t index = 0; index < places.size(); ++index) {
    std::optional<ToolFile> tool = examine_tool(places[index]);
    if (!tool || (!tool->launcher && came_through_wrapper(tool->path))) continue;
    if (tool->launcher || is_named || !stands_before_our_link(on_path, index)) return *std::move(tool);
    if (!last_resort) last_resort = std::move(tool);
  }
  if (!last_resort) throw_tool_is_missing(command.tool);
  return *std::move(last_resort);
}

void exec_real_tool(const ToolCommand& command, const std::optional<std::string>& profile,
                    const std::optional<std::string>& call_log) {
  const ToolFile tool = find_real_tool(command);
  // This is argv[0], from which a program that serves as several tools learns which one is wanted.
  std::vector<std::string> words{command.tool};
  const auto add_agent = [&](std::string_view name, const std::string& file) {
    words.push_back(concat(command.tool == "java" ? "" : "-J", "-agentpath:", agent_library(name), '=', file));
  };
  if (profile && call_log && can_load_agent("stopwatch")) add_agent("stopwatch", *call_log);
  if (profile) add_agent("recorder", *profile);
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  if (!tool.launcher) note_wrapper(tool.path);
  // A script sees the path that it is executed under, and not argv[0]. Like a shell, execvp() runs a script that has no
  // #! line with sh.
  ::execvp(tool.path.c_str(), c_strings(words).data());
  throw_errno(concat("cannot run ", tool.path));
}

bool can_record() { return can_load_agent("recorder"); }

}  // namespace zygote
