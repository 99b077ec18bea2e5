#include "base/safe_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

struct stat require_unchangeable(const std::string& path, bool is_ancestor) {
  struct stat status {};
  check(::lstat(path.c_str(), &status), concat("cannot examine ", path));
  if (can_others_change(status, is_ancestor)) throw Error(concat("another user can change ", path));
  return status;
}

// `folder` is canonical and safe. So is the result.
std::string walk_safely(std::string folder, const std::string& path, mode_t mode, int& links_left) {
  if (path.starts_with('/')) folder = '/';
  for (const std::string& name : split(path, '/')) {
    if (name == "..") folder = std::string(parent_folder(folder));
    if (name.empty() || name == "." || name == "..") continue;
    const std::string next = concat(folder, folder == "/" ? "" : "/", name);
    if (::mkdir(next.c_str(), 0700) == 0) {
      set_folder_mode(next, mode);
    } else if (errno != EEXIST) {
      throw_errno(concat("cannot create ", next));
    }
    const mode_t kind = require_unchangeable(next, true).st_mode;
    if (!S_ISDIR(kind) && !S_ISLNK(kind)) throw Error(concat(next, " is not a folder"));
    if (S_ISLNK(kind) && links_left-- == 0) throw SystemError(concat("cannot follow ", next), ELOOP);
    folder = S_ISLNK(kind) ? walk_safely(folder, link_target(AT_FDCWD, next.c_str()), mode, links_left) : next;
  }
  return folder;
}

}  // namespace

// Many systems give each user a group with the same number, and a umask that lets that group write.
bool can_others_change(const struct stat& status, bool is_ancestor) {
  if (status.st_uid != ::geteuid() && status.st_uid != 0) return true;
  if (S_ISLNK(status.st_mode) || (is_ancestor && (status.st_mode & S_ISVTX) != 0)) return false;
  return (status.st_mode & (S_IWOTH | (status.st_gid == ::geteuid() ? 0 : S_IWGRP))) != 0;
}

std::string make_safe_path(const std::string& path, mode_t mode) {
  int links_left = 40;  // as in the kernel
  std::string folder = walk_safely("/", path, mode, links_left);
  require_unchangeable(folder, false);
  return folder;
}

void set_folder_mode(const std::string& path, mode_t mode) {
  const UniqueFd folder = open_file(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  check(::fchmod(folder.get(), mode), concat("cannot set the mode of ", path));
}

}  // namespace zygote
