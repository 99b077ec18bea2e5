#pragma once

#include <list>
#include <optional>
#include <string>

#include "tests/bench/table.h"
#include "tests/support/daemon.h"
#include "tests/support/tools.h"

namespace zygote::testing {

// One way to run a program, such as plain java or zjava. Any training run that it needs has already been done.
struct Runner {
  Column column = Column::kJava;
  Command command;
  std::string_view problem;  // the reason why the command cannot run, or empty if it can
};

// Prepares the ways to run one Java program in one working directory, and owns the servers that they need.
class Arena {
 public:
  // `command` is the main class and its arguments. The training runs, which record a profile or a class archive, use
  // the same command.
  Arena(Jdk jdk, std::string class_path, Arguments command, Arguments vm_options = {});
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  [[nodiscard]] const Workspace& workspace() const { return workspace_; }
  [[nodiscard]] const Daemon& last_daemon() const { return daemons_.back(); }

  [[nodiscard]] Runner java() const;
  [[nodiscard]] Runner app_cds(const Arguments& more_options = {}) const;
  [[nodiscard]] Runner aot_cache() const;
  Runner nailgun();
  Runner zjava();
  // Prepares zjava or zjavac, by running it a few times so that its template has the program's classes.
  Runner drop_in(const Arguments& argv);
  // Waits until no template of zjava or zjavac is booting. Returns how many classes each template has preloaded.
  std::vector<uint64_t> await_templates() const;
  // Returns the image that zjava used last, and the files that it depends on.
  [[nodiscard]] std::vector<std::string> files_of_image() const;
  // Returns the arguments for a daemon that has the program's recorded profile.
  [[nodiscard]] Arguments daemon_arguments() const;
  // Prepares `zygotectl spawn`, with a daemon that has a recorded profile.
  Runner exact();
  // Works like exact(), but the daemon also has the command as its warm-up.
  Runner warm();

 private:
  [[nodiscard]] Command in_workspace(Arguments argv) const;
  [[nodiscard]] Command with_own_cache(Arguments argv) const;
  [[nodiscard]] Arguments java_arguments() const;
  [[nodiscard]] Command java_command(const Jdk& jdk, const Arguments& options) const;
  Runner spawn(Column column, const Arguments& more_arguments);

  Jdk jdk_;
  std::string class_path_;
  Arguments command_;
  Arguments vm_options_;
  Workspace workspace_;
  TempDir zygote_dir_;
  std::optional<Process> nailgun_;
  std::list<Daemon> daemons_;
};

}  // namespace zygote::testing
