#pragma once

#include <optional>
#include <string>
#include <vector>

namespace zygote {

// Before `java -jar` boots a VM, it reads the jar's manifest with native code, which prints its own error messages and
// shows splash screens. Throws Error if that code would do either for this jar, or if the jar starts an agent.
void check_launchable_jar(const std::string& path);

// Two attributes of a manifest. Each is empty if the manifest lacks it.
struct LaunchAttributes {
  std::string main_class;
  std::string class_path;
};

// Returns nothing unless the file is a jar that holds a manifest and no other file.
std::optional<LaunchAttributes> read_manifest_only_jar(const std::string& path);

struct Attribute {
  std::string name;
  std::string value;

  [[nodiscard]] bool is(const char* wanted) const;  // Case does not matter in a name.
};

// Returns the main section of a jar's manifest. Throws Error.
std::vector<Attribute> read_main_attributes(const std::string& path);

}  // namespace zygote
