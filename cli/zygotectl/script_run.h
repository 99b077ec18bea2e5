#pragma once

// Runs a tool's command line, which may be a script, for `zygotectl warm`. The functions throw Error.

#include <chrono>
#include <string>
#include <vector>

#include "protocol/captured_command.h"

namespace zygote {

struct ScriptRun {
  std::string output;  // both streams
  int wait_status = 0;
  std::chrono::microseconds time{};
};

// The command gets no input, a session of its own, and this process's environment.
ScriptRun run_script(const std::vector<std::string>& words);

// Runs the command as far as the start of its Java program, and kills it there.
CapturedCommand capture_java_command(const std::vector<std::string>& words);

}  // namespace zygote
