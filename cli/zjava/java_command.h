#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/jdk/jdk.h"
#include "protocol/messages.h"

namespace zygote {

// A command line as the JDK's launcher understands it.
struct JavaCommand {
  Program program;                      // with the whole class path, and no properties
  std::vector<std::string> vm_options;  // from every source, in the order in which the VM applies them
  std::vector<std::string> agents;      // JAR or JAR=OPTIONS, of each -javaagent; `vm_options` has none of these
  std::vector<std::string> options_for_agents;  // which the template needs besides `vm_options`
  std::string notices;                          // what the launcher and the VM print on stderr before main
};

// A command with one of CRaC's options cannot fall back to java, so it may have any option that is not known to break
// an image. One that restores a checkpoint needs no program.
enum class CommandKind { kOrdinary, kUntilCheckpoint, kRestore };

// These functions also read the launcher's environment variables and argument files. They throw Error, giving the
// reason, for a command that only the real launcher should run. That is one that is malformed, has an option that is
// not known to be harmless, or is informational, unless it ends in -version or --version.
JavaCommand parse_java_command(const Jdk& jdk, std::span<const std::string> arguments,
                               CommandKind kind = CommandKind::kOrdinary);
JavaCommand parse_javac_command(const Jdk& jdk, std::span<const std::string> arguments);

// The folders of -XX:CRaCCheckpointTo and -XX:CRaCRestoreFrom.
struct CheckpointOptions {
  std::optional<std::string> checkpoint_to;
  std::optional<std::string> restore_from;
};
// Returns nothing if java's arguments and variables have neither option.
std::optional<CheckpointOptions> find_checkpoint_options(std::span<const std::string> arguments);

// What can be told of java's arguments without judging them.
struct CommandOutline {
  // As in the launcher, "--add-opens A" and the like become "--add-opens=A". Other values that are words of their own
  // are left out.
  std::vector<std::string> options;
  bool names_program = false;
};
// It stops at an argument file that it cannot read.
CommandOutline outline_java_command(std::span<const std::string> arguments);

// Whether the command only asks the launcher something, as -version does, or names no program. `tool` is "java" or
// "javac".
bool is_informational(std::string_view tool, std::span<const std::string> arguments);

}  // namespace zygote
