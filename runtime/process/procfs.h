#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "protocol/text.h"

namespace zygote {

// Like find_field(), for a field that starts with a number. Empty if it is missing.
std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base = 10);

}  // namespace zygote
