#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/process/memory_map.h"
#include "protocol/image/tables.h"

// The kernel puts each new process's program, stack and vDSO at random addresses, and any of them may lie where the
// image belongs. These functions work out how to clear the way. They make no system call.

namespace zygote {

struct AddressRange {
  uint64_t start = 0;
  uint64_t end = 0;

  [[nodiscard]] uint64_t size() const { return end - start; }
  [[nodiscard]] bool overlaps(const AddressRange& other) const { return start < other.end && other.start < end; }
  bool operator==(const AddressRange&) const = default;
};

// Returns the start of `size` bytes that neither the image nor the present process uses. Throws Error.
uint64_t find_free_addresses(const ImageTables& image, std::span<const MemoryRegion> present, uint64_t size);

// Returns ranges that cover all of the present process, except for its kernel mappings and `spared`. The stack is
// spared too unless it is in the image's way, because the kernel shows the process's arguments from there.
std::vector<AddressRange> ranges_to_unmap(const ImageTables& image, std::span<const MemoryRegion> present,
                                          AddressRange spared);

// Returns the present process's kernel mappings, in the order of the image's. Throws Error if they are not alike.
std::vector<AddressRange> matching_kernel_mappings(const ImageTables& image, std::span<const MemoryRegion> present);

}  // namespace zygote
