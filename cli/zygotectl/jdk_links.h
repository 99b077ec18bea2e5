#pragma once

#include <string>

namespace zygote {

// The folder in which `zygotectl env` keeps its links. Each function brings its part up to date. Any number of
// processes may do that at once, while others use the links. The functions throw Error.
class JdkLinks {
 public:
  // Refuses a folder that another user could change, since its links decide which programs this user runs.
  JdkLinks();

  // Returns a folder for PATH. Its java and javac are zjava, which then takes the next JDK on PATH.
  [[nodiscard]] std::string make_bin_folder() const;

  // Returns a JDK of links for the JDK at this absolute path. The result depends on nothing but that path, so an IDE
  // may remember it.
  [[nodiscard]] std::string make_jdk(const std::string& home) const;

 private:
  // All links to zjava go through this one, so that they follow when zygote is installed in another place.
  [[nodiscard]] std::string link_to_zjava() const { return folder_ + "/zjava"; }
  void set_link(const std::string& path, const std::string& target) const;
  void mirror(const std::string& real, const std::string& folder, bool is_bin) const;

  std::string folder_;
};

}  // namespace zygote
