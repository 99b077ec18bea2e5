#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace zygote {

// The rest of the line that starts with `key`, trimmed, in a file such as /proc/PID/status ("Uid:") or a cgroup's
// cpu.stat ("user_usec ").
std::optional<std::string_view> find_field(std::string_view text, std::string_view key);

// The same for a field that starts with a number. Empty if it is missing.
std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base = 10);

}  // namespace zygote
