#pragma once

// A JDK of links is a folder that `zygotectl env` makes. Its bin/java and bin/javac lead to zjava, and its other
// entries to those of a real JDK. The link bin/.jdk leads to that JDK itself.

#include <optional>
#include <string>

namespace zygote {

inline constexpr const char* kLinkToRealJdk = ".jdk";

// If the path is in the bin folder of a JDK of links, or is a link that leads there, this returns the real JDK's path.
// That is as the user has spelled it, and may be a link which a version manager moves.
std::optional<std::string> jdk_behind_tool(std::string path);

// Returns the real JDK's path if `home` is a JDK of links.
inline std::optional<std::string> jdk_behind_links(const std::string& home) {
  return jdk_behind_tool(home + "/bin/java");
}

}  // namespace zygote
