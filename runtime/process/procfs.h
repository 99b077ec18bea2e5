#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "protocol/text.h"

namespace zygote {

// Like find_field(), for a field that starts with a number. Empty if it is missing.
std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base = 10);

struct MemoryUse {
  uint64_t private_kb = 0;
  uint64_t shared_kb = 0;
  uint64_t proportional_kb = 0;  // the private, and this process's share of the shared
};

// Zeros if the process is gone, or not ours to look into.
MemoryUse memory_use(pid_t pid);

}  // namespace zygote
