#pragma once

#include <sys/types.h>

#include <string>

#include "tests/support/command.h"
#include "tests/support/jdk.h"
#include "tests/support/process.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

// A real zygoted on a socket of its own, ready to serve once constructed and stopped when destroyed.
class Daemon {
 public:
  // Runs `zygoted --socket S --java-home J ARGUMENTS...`, with the environment, folder and account of `setting`,
  // whose argv may hold a wrapper such as prlimit. Throws Error with the log if the daemon does not get ready.
  explicit Daemon(const Jdk& jdk, const Arguments& arguments = {}, Command setting = {});

  [[nodiscard]] pid_t pid() const { return process_.pid(); }
  [[nodiscard]] Process& process() { return process_; }
  [[nodiscard]] const TempDir& folder() const { return folder_; }  // holds the socket and the log
  [[nodiscard]] std::string socket() const { return folder_ / "socket"; }
  [[nodiscard]] std::string log() const;

  // `zygotectl --socket S ARGUMENTS...`
  [[nodiscard]] Command control(const Arguments& arguments) const;
  // `zygotectl --socket S spawn OPTIONS... CLASS ARGUMENTS...`
  [[nodiscard]] Command spawn(const std::string& main_class, const Arguments& arguments = {},
                              const Arguments& options = {}) const;

  void wait_until_ready();
  // Sends SIGTERM and waits.
  Result stop();

 private:
  [[nodiscard]] Command daemon_command(const Jdk& jdk, const Arguments& arguments, Command setting) const;

  TempDir folder_;
  UniqueFd log_;
  Process process_;
};

// Whether the output of `zygotectl status --json` shows a template in this state.
bool shows_state(std::string status, std::string_view state);

}  // namespace zygote::testing
