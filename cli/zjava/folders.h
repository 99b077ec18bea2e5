#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unique_fd.h"

namespace zygote {

// The files that concern the building of one image. Unlike the image, they need not outlast a reboot.
class BuildFolder {
 public:
  explicit BuildFolder(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string log() const { return path_ + "/log"; }
  [[nodiscard]] std::string refusal_file() const { return path_ + "/refused"; }
  // A background builder locks this file for as long as it lives, and gives up if the file is removed.
  [[nodiscard]] std::string waiting_lock() const { return path_ + "/waiting.lock"; }
  // A builder of either kind locks this file while it works.
  [[nodiscard]] std::string working_lock() const { return path_ + "/working.lock"; }

  // Returns why the image could not be built, if an attempt failed in the last few minutes.
  [[nodiscard]] std::optional<std::string> recent_refusal() const;
  void refuse(std::string_view reason) const;

 private:
  std::string path_;
};

// zjava's folder for locks and logs. It is under ZYGOTE_DIR if that is set, and otherwise in XDG_RUNTIME_DIR or /tmp.
class Folders {
 public:
  // Creates the folder. Throws Error unless this user owns it and nobody else has access to it.
  Folders();

  [[nodiscard]] const std::string& run() const { return run_; }
  [[nodiscard]] BuildFolder of_build(const std::string& key) const { return BuildFolder(run_ + "/" + key); }
  [[nodiscard]] std::vector<BuildFolder> all_builds() const;

 private:
  std::string run_;
};

// Makes this process use `folder` as if ZYGOTE_DIR named it, without a change to the environment.
void keep_files_in(std::string folder);

// Returns the subfolder `name` of the user's cache, or of ZYGOTE_DIR if that is set. It need not exist. The result is
// empty if that cache is neither ours nor root's.
std::optional<std::string> cache_folder(const char* name);

// Returns that subfolder, and creates it if need be. If it cannot be written or belongs to another user, the result is
// one in Folders::run() instead. Throws Error if that fails too.
std::string writable_cache_folder(const char* name);

// Is like writable_cache_folder(), for files that must outlast the cache. They go under XDG_DATA_HOME. Nothing takes
// that folder's place, because after a reboot another user could create one of the same name in /tmp.
std::optional<std::string> writable_data_folder(const char* name);

// Returns an XDG base folder. That is the value of the variable `name` if it is an absolute path, and otherwise the
// default under HOME.
std::optional<std::string> base_folder(const char* name, const char* default_in_home);

// Opens a file in one of zjava's folders, and never blocks. A new file gets mode 0600 whatever the umask is. If the
// path holds anything but a regular file, that is removed first. Throws SystemError.
UniqueFd open_own_file(const std::string& path, int flags);
void remove_unless_regular(const std::string& path);

// Calls flock() on a file, which is created if need be. The result is empty if its folder does not exist, or if another
// process has the lock and `operation` includes LOCK_NB.
UniqueFd lock_file(const std::string& path, int operation);
// Returns whether lock_file() has given someone an exclusive lock. Asking keeps nobody from getting one.
bool is_locked(const std::string& path);

}  // namespace zygote
