#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A digest is a 128-bit hash (XXH3) in 32 hexadecimal digits. It shows whether data has changed by accident or by an
// upgrade. It is no defence against someone who chooses the data.

namespace zygote {

std::string digest_of(std::string_view bytes);

// Reads the file from `offset` to its end. Throws SystemError.
std::string digest_of_file(int fd, uint64_t offset = 0);

}  // namespace zygote
