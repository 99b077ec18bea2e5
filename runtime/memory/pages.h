#pragma once

// After MADV_DONTNEED, a private page reads as whatever lies behind its mapping: zeros, or the bytes of a file. So a
// page may be dropped if it is free, or if it equals those bytes.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "base/process/memory_map.h"
#include "base/unique_fd.h"
#include "runtime/hotspot/java_heap.h"

namespace zygote {

// Read-only mappings of the files that lie behind this process's memory, by MemoryRegion::file_id. They are never
// unmapped.
using FileViews = std::map<std::string, std::span<const std::byte>>;

// Adds the files behind the ranges, apart from any that has been replaced or that this user may not read.
void add_file_views(std::span<const MemoryRange> ranges, FileViews& views);

// Moves the contents of the ranges into a sealed memory file, and maps that in their place. A forked child can then go
// back to the template's pages, which it cannot do with anonymous memory. If the kernel refuses, nothing changes.
void move_into_file(std::span<const MemoryRange> ranges, FileViews& views);

// Drops pages of which this process has its own copy. While this object exists, the ranges must be neither written nor
// remapped. The functions return how many pages they have dropped, and throw SystemError.
class PageDropper {
 public:
  explicit PageDropper(const FileViews& views);
  PageDropper(const PageDropper&) = delete;
  PageDropper& operator=(const PageDropper&) = delete;
  ~PageDropper();

  [[nodiscard]] size_t drop_free(MemoryRange range) const;
  [[nodiscard]] size_t drop_unchanged(MemoryRange range) const;

 private:
  size_t drop_where(MemoryRange range, const auto& may_drop) const;

  const FileViews& views_;
  UniqueFd page_map_;
  std::vector<MemoryRegion> regions_;
};

}  // namespace zygote
