#pragma once

#include <cstdint>
#include <vector>

namespace zygote {

// Returns the sorted addresses of aligned blocks of this size that lie within HotSpot's heap, code cache or class
// metadata. They cover most of what is in use there. No class may be unloaded while this runs.
std::vector<uint64_t> blocks_of_vm(uint64_t block_size);

}  // namespace zygote
