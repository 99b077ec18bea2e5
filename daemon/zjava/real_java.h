#pragma once

#include <optional>
#include <string>
#include <vector>

namespace zygote {

// A command for the JDK's own launcher.
struct ToolCommand {
  std::string tool;  // "java" or "javac"
  std::vector<std::string> arguments;
};

// Replaces this process with the launcher. With a profile, the run adds the classes that it loads to that file.
[[noreturn]] void exec_real_tool(const ToolCommand& command, const std::optional<std::string>& profile);

// The JVMTI agent that writes a profile.
std::string recorder_library();

}  // namespace zygote
