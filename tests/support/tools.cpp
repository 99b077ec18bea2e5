#include "tests/support/tools.h"

#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/support/paths.h"

namespace zygote::testing {

std::vector<Arguments> read_table(std::string_view relative_path) {
  std::vector<Arguments> rows;
  for (const std::string& line : split(read_file(source_file(relative_path)), '\n')) {
    if (!line.empty() && !line.starts_with('#')) rows.push_back(split(line, '\t'));
  }
  return rows;
}

std::vector<Tool> workload_tools() {
  std::vector<Tool> tools;
  for (const Arguments& fields : read_table("tests/workloads/tools.tsv")) {
    std::vector<std::string> jars = split(fields.at(2), ':');
    for (std::string& jar : jars) jar.insert(0, "/usr/share/java/");
    tools.push_back({.name = fields.at(0),
                     .package = fields.at(1),
                     .class_path = join(jars, ":"),
                     .command = split(fields.at(3), ' '),
                     .installed = std::filesystem::exists(jars.back())});
  }
  return tools;
}

Tool installed_tool(std::string_view name) {
  for (const Tool& tool : workload_tools()) {
    if (tool.name == name && tool.installed) return tool;
  }
  throw Error(concat("this needs ", name, ", which is not installed"));
}

Workspace::Workspace() {
  std::filesystem::copy(source_file("tests/workloads"), folder_.path());
  folder_.make_folder("out");
}

std::string Workspace::take_output() const {
  const std::string out = folder_ / "out";
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(out)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  std::string output;
  for (const std::string& file : files) {
    output += concat(file.substr(out.size() + 1), '\n', read_file(file));
    std::filesystem::remove(file);
  }
  return output;
}

}  // namespace zygote::testing
