#include "base/jdk/linked_jdk.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

// In a folder such as /tmp, anyone could put a link beside the tool.
bool have_same_owner(const std::string& first, const std::string& second) {
  struct stat one {};
  struct stat other {};
  return ::lstat(first.c_str(), &one) == 0 && ::lstat(second.c_str(), &other) == 0 && one.st_uid == other.st_uid;
}

}  // namespace

std::optional<std::string> jdk_behind_tool(std::string path) {
  constexpr int kMostLinks = 40;  // as in the kernel
  for (int count = 0; count < kMostLinks && !file_name(path).starts_with("zjava"); ++count) {
    const std::string target = link_target(AT_FDCWD, path.c_str());
    if (target.empty()) break;
    const std::string link = concat(parent_folder(path), '/', kLinkToRealJdk);
    if (std::string home = link_target(AT_FDCWD, link.c_str()); !home.empty() && have_same_owner(link, path))
      return home;
    path = target.starts_with('/') ? target : concat(parent_folder(path), '/', target);
  }
  return std::nullopt;
}

}  // namespace zygote
