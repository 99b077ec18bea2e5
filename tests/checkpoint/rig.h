#pragma once

#include <string>

#include "tests/support/test.h"

namespace zygote::testing {

// A folder in which one app takes its checkpoint, and from which it is restored.
class CheckpointRig {
 public:
  explicit CheckpointRig(Jdk jdk) : jdk_(std::move(jdk)) {}

  [[nodiscard]] const TempDir& folder() const { return folder_; }

  [[nodiscard]] Command zjava(const Arguments& arguments) const;
  [[nodiscard]] Command start(const Arguments& arguments) const;
  // The restore has no JDK on its PATH, since it needs none.
  [[nodiscard]] Command restore(const Arguments& arguments = {}) const;

  // Runs an app that takes its own checkpoint, and returns what it printed before that.
  std::string save(const Arguments& arguments) const;

 private:
  Jdk jdk_;
  TempDir folder_;
};

// Returns java's arguments for a class in tests/checkpoint/java, and that class's own.
Arguments app(const Arguments& words);

Command request_for_checkpoint(const Process& app);

}  // namespace zygote::testing
