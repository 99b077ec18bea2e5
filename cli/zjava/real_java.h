#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/jdk/jdk.h"

namespace zygote {

// A command for the JDK's own launcher.
struct ToolCommand {
  std::string tool;  // "java" or "javac"
  std::vector<std::string> arguments;
  std::string called_as = {};  // our argv[0]
  std::string java_home = {};  // if it is empty, the environment decides
};

// Returns the launcher or wrapper that would have got the command if zjava were not installed. If zjava was started
// through a JDK of links, that is the real JDK's, whatever the environment says. Throws Error if there is none.
ToolFile find_real_tool(const ToolCommand& command);

// Replaces this process with the tool that find_real_tool() finds. If `profile` is given, the run adds the classes that
// it loads to that file. Such a run also adds its duration to `call_log`.
[[noreturn]] void exec_real_tool(const ToolCommand& command, const std::optional<std::string>& profile,
                                 const std::optional<std::string>& call_log = std::nullopt);

// Returns whether a VM can load the JVMTI agent that records a profile. A VM exits if it cannot load an agent.
bool can_record();

}  // namespace zygote
