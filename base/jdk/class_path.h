#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

// Returns the entries of a class path, and expands wildcards as the java launcher does: the jars come in readdir()
// order, and a wildcard that matches nothing stays as it is. An empty entry, which means the working directory, stays
// empty.
std::vector<std::string> expand_class_path(std::string_view class_path);

// Finds the canonical paths of jars. realpath() costs a system call for each component of a path. Neighbours in a class
// path mostly share a folder, so this class remembers the last folder, and then needs only one call for each jar.
class JarResolver {
 public:
  // Returns nothing unless the entry is a regular file.
  std::optional<std::string> resolve(const std::string& entry);

 private:
  std::string folder_;
  std::optional<std::string> canonical_folder_;
};

// Returns the entries before the first one that is not a regular file. Their paths are canonical, as the system class
// loader makes them.
std::vector<std::string> leading_jars(std::span<const std::string> class_path);

}  // namespace zygote
