#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>

#include "protocol/client/properties/property_client.h"
#include "tests/support/process.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

inline const Account kStranger{.uid = 61001, .gid = 61001};

// With this wrapper command, init runs as pid 1 of a new pid namespace, as it would in a container.
inline const Arguments kContainer{"unshare", "--pid", "--fork", "--kill-child", "--mount-proc"};

// Runs a real zygote-init. Its working directory is a temporary folder that every user may enter.
class RunningInit {
 public:
  RunningInit();

  // Starts init, and returns once the boot's actions have run. Each @ in the script is replaced by the folder's path.
  // `setting.argv` may hold a wrapper command, such as kContainer.
  void boot(std::string_view script, const Arguments& options = {}, Command setting = {});

  [[nodiscard]] const TempDir& folder() const { return folder_; }
  [[nodiscard]] std::string socket(std::string_view name) const;
  [[nodiscard]] PropertyClient properties() const { return PropertyClient(socket(property_wire::kSocketName)); }
  [[nodiscard]] Process& process() { return process_.value(); }
  // Returns init's log, which also holds the output of the services that have the option `console`.
  [[nodiscard]] std::string log() const;

  // These throw Error, showing the log, if what they wait for does not happen.
  void await_state(std::string_view service, const std::string& state) const;
  void await_log(std::string_view text) const;
  std::string await_file(std::string_view name) const;  // waits until the file is not empty
  [[nodiscard]] pid_t await_pid(std::string_view name, pid_t other_than = 0) const;
  [[nodiscard]] pid_t await_sleeper(std::string_view pid_file) const;  // waits until that process runs `sleep`

  // Sends SIGTERM and waits for init to exit.
  Result stop();

 private:
  void await(std::string_view what, const std::function<bool()>& condition) const;

  TempDir folder_;
  std::optional<Process> process_;
};

// A zombie counts as existing.
bool process_exists(pid_t pid);

// Returns the file's status, without following a symbolic link. Throws Error.
struct stat file_status(const std::string& path);

}  // namespace zygote::testing
