#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unique_fd.h"

namespace zygote {

// These functions throw SystemError, which names the path if there is one. New descriptors are close-on-exec.
UniqueFd open_file(const std::string& path, int flags, mode_t mode = 0);
std::string read_file(const std::string& path);
std::string read_to_end(int fd);
std::string read_from_start(int fd);
void write_all(int fd, std::string_view bytes);
UniqueFd duplicate(int fd);
// Creates an empty file in memory, which can be sealed. The name appears in /proc/PID/fd.
UniqueFd memory_file(const char* name);

// Returns nothing if the file cannot be opened or read.
std::optional<std::string> try_read_file(const std::string& path);

// Returns the target of a symbolic link in an open folder, or an empty string if the link cannot be read.
std::string link_target(int folder, const char* name);

// Returns the names in a folder in readdir() order, without "." and "..". The list is empty if the folder cannot be
// read.
std::vector<std::string> folder_entries(const std::string& path);
// Returns the entries whose names are numbers, such as the processes, threads and descriptors in /proc.
std::vector<int> numbered_entries(const std::string& path);

// Creates the folder and any missing parents with mode 0700, whatever the umask is.
void make_private_folder(const std::string& path);

// Replaces the file atomically, so a reader sees either all of the old contents or all of the new.
void replace_file(const std::string& path, std::string_view contents, mode_t mode = 0600);

// Raises the soft limit on open files to the hard one, as HotSpot does when it boots.
void raise_descriptor_limit();

// A write past RLIMIT_FSIZE raises SIGXFSZ, which ends the process or reaches the program's own handler. So code that
// shares a process with a program asks this before it writes a file.
bool is_within_file_size_limit(size_t size);

// Returns the path of a file in zygote's installation or build tree, such as "lib/zygote/zygote.jar". The tree is found
// from the location of the running program.
std::string installed_file(std::string_view relative_path);

// Sets the umask until the end of the scope. All threads share one umask, so use this only in a process that has a
// single thread.
class ScopedUmask {
 public:
  explicit ScopedUmask(mode_t mask) : old_(::umask(mask)) {}
  ScopedUmask(const ScopedUmask&) = delete;
  ScopedUmask& operator=(const ScopedUmask&) = delete;
  ~ScopedUmask() { ::umask(old_); }

 private:
  mode_t old_;
};

}  // namespace zygote
