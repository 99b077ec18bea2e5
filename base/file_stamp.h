#pragma once

#include <cstdint>
#include <string>

namespace zygote {

// The state of a file that a template was built from. If the file is missing, all the numbers are zero.
struct FileStamp {
  std::string path;
  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t size = 0;
  // This is the ctime, because a program can set the mtime back but not the ctime.
  int64_t changed_ns = 0;

  static FileStamp of_open_file(const std::string& path, int fd);
  // Call this before reading the file. If the file has just changed, the call sleeps for up to two seconds.
  static FileStamp take(const std::string& path);
  // Like take(), but for a folder the stamp records only which folder the path leads to, and not which files it holds.
  static FileStamp take_of_class_path_entry(const std::string& path);
  // Returns the stamp that the path has now, of the same kind as this one. It never sleeps.
  [[nodiscard]] FileStamp now() const;
  // Sleeps until a further change to the file would be sure to give another stamp.
  void wait_for_next_tick() const;

  [[nodiscard]] bool is_current() const { return now() == *this; }
  [[nodiscard]] bool is_of_open_file(int fd) const;
  [[nodiscard]] bool ignores_contents() const;

  bool operator==(const FileStamp&) const = default;
};

}  // namespace zygote
