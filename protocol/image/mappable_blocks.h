#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace zygote {

// A native library may have an allocator of its own, which expects of its memory what only anonymous memory does. If a
// JVM has loaded one, a restore maps only what is known to be the JVM's or malloc's, and copies the rest. This has the
// sorted addresses of the JVM's blocks then, and is otherwise empty.
using MappableBlocks = std::optional<std::vector<uint64_t>>;
inline constexpr uint64_t kMappableBlockBytes = uint64_t{64} << 10U;

}  // namespace zygote
