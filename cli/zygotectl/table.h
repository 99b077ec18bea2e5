#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace zygote {

using Row = std::vector<std::string>;

// Returns the rows as aligned columns, with control characters escaped. No row may be longer than the first.
std::string lay_out(const std::vector<Row>& rows);

std::string mebibytes(uint64_t kibibytes);

}  // namespace zygote
