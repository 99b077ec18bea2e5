#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/unique_fd.h"

namespace zygote {

// These throw SystemError naming the path. Descriptors are opened close-on-exec.
UniqueFd open_file(const std::string& path, int flags, mode_t mode = 0);
std::string read_file(const std::string& path);
std::string read_to_end(int fd);
void write_all(int fd, std::string_view bytes);

// Empty if the file cannot be opened or read.
std::optional<std::string> try_read_file(const std::string& path);

// The names in a folder, in its own order, without "." and "..". Empty if it cannot be read.
std::vector<std::string> folder_entries(const std::string& path);

// Readers see the old contents or the new, never a part.
void replace_file(const std::string& path, std::string_view contents, mode_t mode = 0600);

// A file of our own installation or build tree, such as "lib/zygote/zygote.jar", found from the running program.
std::string installed_file(std::string_view relative_path);

}  // namespace zygote
