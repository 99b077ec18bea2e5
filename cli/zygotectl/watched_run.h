#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace zygote {

// A process that was seen to run a JDK's own java or javac.
struct SeenLauncher {
  std::string path;
  std::vector<std::string> arguments;
};

struct WatchedRun {
  int wait_status = 0;
  std::map<pid_t, SeenLauncher> launchers;
};

// Runs the command with this process's streams and one more variable, given as NAME=VALUE, and waits for it. Meanwhile
// it looks in /proc for launchers that have inherited the variable. An agent would tell us of each one, but the JVM
// announces an agent from JAVA_TOOL_OPTIONS on stderr, and zjava would run the command differently. Throws Error if the
// command cannot be started.
WatchedRun run_and_watch(const std::vector<std::string>& words, const std::string& assignment);

// Ends this process in the way that the status describes.
[[noreturn]] void end_like(int wait_status);

}  // namespace zygote
