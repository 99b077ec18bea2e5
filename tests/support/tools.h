#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

// Returns the rows of a tab-separated file in the repository, leaving out comment lines and empty lines.
std::vector<Arguments> read_table(std::string_view relative_path);

// A real Java program from tests/workloads/tools.tsv.
struct Tool {
  std::string name;
  std::string package;
  std::string class_path;
  Arguments command;  // the main class and its arguments
  bool installed = false;
};

std::vector<Tool> workload_tools();
// Throws Error if that tool is not installed.
Tool installed_tool(std::string_view name);

// A working directory that holds the tools' input files, and an empty folder `out` for the files that they write.
class Workspace {
 public:
  Workspace();

  [[nodiscard]] const TempDir& folder() const { return folder_; }
  // Returns the names and contents of the files in `out`, and removes those files.
  std::string take_output() const;

 private:
  TempDir folder_;
};

}  // namespace zygote::testing
