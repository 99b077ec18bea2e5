#pragma once

#include <string>

#include "tests/bench/arena.h"

namespace zygote::testing {

// Returns the folder into which ./dev installs the tools from conda-forge.
std::string conda_prefix();

// Prepares the ways to run a tool by its own script, in a copy of tests/workloads/library. The ways differ only in
// JAVA_HOME and PATH. The tool gets a home folder of its own.
class ScriptArena {
 public:
  explicit ScriptArena(Jdk jdk);
  ScriptArena(const ScriptArena&) = delete;
  ScriptArena& operator=(const ScriptArena&) = delete;
  ~ScriptArena();

  [[nodiscard]] const Workspace& workspace() const { return workspace_; }

  [[nodiscard]] Runner java(const Arguments& argv) const;
  // Runs the command once to fill the JDK's own cache, which is the AOT cache from JDK 25 on and AppCDS before.
  [[nodiscard]] Runner jdk_cache(const Arguments& argv) const;
  // Runs in the environment that `zygotectl env` sets up.
  [[nodiscard]] Runner zjava(const Arguments& argv) const;

  // Runs the command under zjava, and waits for the builders, until that no longer changes any image.
  void train(const Arguments& argv) const;
  // Waits until no image is being built. Returns a text that changes whenever an image does.
  std::string await_builders() const;

 private:
  [[nodiscard]] Command with_jdk(const std::string& home, Arguments argv) const;
  [[nodiscard]] std::string jdk_with_options(const Arguments& options) const;

  Jdk jdk_;
  Workspace workspace_;
  TempDir home_;
};

}  // namespace zygote::testing
