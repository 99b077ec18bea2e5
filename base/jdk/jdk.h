#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/jdk/releases.h"

namespace zygote {

struct Jdk {
  std::string home;  // absolute, with no symbolic link in it
  int release = 0;   // the feature release, such as 21

  // Returns the VM that java runs unless it is told otherwise. That is "server", or on some 32-bit boards "client".
  [[nodiscard]] std::string default_vm() const;
  [[nodiscard]] std::string vm_list() const { return home + "/lib/jvm.cfg"; }
  [[nodiscard]] std::string libjvm() const { return home + "/lib/" + default_vm() + "/libjvm.so"; }
  [[nodiscard]] std::string java() const { return home + "/bin/java"; }
  [[nodiscard]] bool contains(std::string_view path) const {
    return path.starts_with(home) && path.substr(home.size()).starts_with('/');
  }
  [[nodiscard]] JdkTraits traits() const { return traits_of_release(release); }
  // Throws Error unless this is one of kSupportedReleases.
  void require_supported() const;
};

// Returns the JDK at `home`, or else the one that JAVA_HOME names, or else the one whose `java` is on PATH. For a JDK
// of links, it returns the real one. Throws Error.
Jdk find_jdk(const std::optional<std::string>& home = std::nullopt);

// Returns the paths at which to look for a JDK tool such as "java". Those on PATH come first, and then the one in
// JAVA_HOME if that is set.
std::vector<std::string> places_of_tool(const std::string& name);
[[noreturn]] void throw_tool_is_missing(const std::string& name);

// A program that has a JDK tool's name.
struct ToolFile {
  std::string path;
  // The JDK's own launcher that `path` leads to. It is unset if `path` is a wrapper, such as a script or a version
  // manager's shim, which may choose any JDK and add any option.
  std::optional<std::string> launcher;
};

// Returns nothing if there is no program at the path, or if the program is zjava under another name. For a tool
// in a JDK of links, it examines the real JDK's.
std::optional<ToolFile> examine_tool(const std::string& path);

// Throws Error if the tool is a wrapper, because a wrapper's JDK is unknown.
Jdk jdk_of_tool(const ToolFile& tool);

}  // namespace zygote
