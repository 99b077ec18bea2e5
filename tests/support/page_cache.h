#pragma once

#include <cstddef>
#include <string>

namespace zygote::testing {

// Returns false for tmpfs, whose pages cannot leave the page cache.
bool is_on_disk(const std::string& path);

// Returns how much of the file is in the page cache.
size_t cached_bytes(const std::string& path);

}  // namespace zygote::testing
