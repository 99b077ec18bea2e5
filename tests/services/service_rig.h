#pragma once

#include <string>

#include "tests/support/daemon.h"
#include "tests/support/process.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

// A running service whose class is Probe.
class Probe {
 public:
  explicit Probe(const Command& command) : client_(command) {}

  // Probe.java lists the questions.
  std::string ask(const std::string& question);
  [[nodiscard]] pid_t pid() { return std::stoi(ask("pid")); }
  [[nodiscard]] Process& client() { return client_; }

 private:
  Process client_;
};

// A daemon that has a cache and boots no template until it needs one. Every account can read its folder, which holds
// probe.jar and is the working directory of its services.
class ServiceRig {
 public:
  // `settings` holds more members for the JSON object of the configuration, each followed by a comma.
  explicit ServiceRig(std::string_view settings = "", const Jdk& jdk = default_jdk());

  // Returns the command `zygotectl spawn --nice-name probe OPTIONS... --java WORDS...`.
  [[nodiscard]] Command java(const Arguments& words, const Arguments& options = {}) const;
  // Waits until the log has the text this often. Throws Error, showing the log, if that does not happen.
  void await_log(std::string_view text, size_t count = 1) const;
  // Replaces probe.jar with one that has other contents.
  void upgrade_jar() const;
  // Returns the paths of the files in the cache that have this ending.
  [[nodiscard]] std::vector<std::string> cached(std::string_view ending) const;

  TempDir files;
  Daemon daemon;
};

// Adds ZYGOTE_REQUIRE_FORK=1.
Command without_fallback(Command command);

}  // namespace zygote::testing
