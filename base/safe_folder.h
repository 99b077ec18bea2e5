#pragma once

#include <sys/stat.h>

#include <string>

namespace zygote {

// Whether a user other than this one or root can change the folder or link that lstat() has described. `is_ancestor`
// says that only an entry of ours in the folder matters, which a sticky folder protects.
bool can_others_change(const struct stat& status, bool is_ancestor);

// Returns the canonical form of an absolute path, and creates its missing folders with `mode`. It throws Error at the
// first folder or link on the way that another user can change, and creates nothing beyond that.
std::string make_safe_path(const std::string& path, mode_t mode);

// Is like chmod(), but does not follow a link. Throws SystemError.
void set_folder_mode(const std::string& path, mode_t mode);

}  // namespace zygote
