#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/client/properties/property_client.h"
#include "tests/support/process.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

// A real zygote-init in a folder of its own, which anyone may enter and which is its working directory.
class RunningInit {
 public:
  RunningInit();

  // Returns once the boot's actions have run. In the script, @ stands for the folder. `setting.argv` may hold a
  // wrapper.
  void boot(std::string_view script, const Arguments& options = {}, Command setting = {});

  [[nodiscard]] const TempDir& folder() const { return folder_; }
  [[nodiscard]] std::string socket(std::string_view name) const;
  [[nodiscard]] PropertyClient properties() const { return PropertyClient(socket(property_wire::kSocketName)); }
  [[nodiscard]] Process& process() { return process_.value(); }
  // With the output of the services that have `console`.
  [[nodiscard]] std::string log() const;

  // These throw Error, showing the log, if the wait is in vain.
  void await_state(std::string_view service, const std::string& state) const;
  void await_log(std::string_view text) const;
  std::string await_file(std::string_view name) const;  // until it is not empty
  [[nodiscard]] pid_t await_pid(std::string_view name, pid_t other_than = 0) const;

  // Sends SIGTERM and waits.
  Result stop();

 private:
  void await(std::string_view what, const std::function<bool()>& condition) const;

  TempDir folder_;
  std::optional<Process> process_;
};

// Zombies included.
bool process_exists(pid_t pid);

// The value of a line of /proc/PID/status.
std::string status_field(pid_t pid, std::string_view name);

}  // namespace zygote::testing
