#pragma once

#include <sys/stat.h>

#include <string>

#include "protocol/unique_fd.h"

namespace zygote::init {

// Throws Error past the limit. The file may be a pipe or a device, which tells no size beforehand.
std::string read_at_most(const UniqueFd& file, size_t limit, const std::string& path);

// Whether the mode lets in writers beyond the owner and init's own group.
bool others_may_write(const struct stat& status);

}  // namespace zygote::init
