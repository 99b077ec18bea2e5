#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/process/memory_map.h"
#include "protocol/image/mappable_blocks.h"
#include "protocol/image/tables.h"

namespace zygote {

// Decides how to bring back each part of a snapshot's memory, and copies the pages that only the snapshot has.
class MemoryPlanner {
 public:
  struct Files {
    int memory = -1;    // the snapshot's /proc/PID/mem
    int page_map = -1;  // its /proc/PID/pagemap
    int image = -1;
  };

  // `index_of_input` is called with the path of each mapped file.
  MemoryPlanner(Files files, std::function<uint32_t(const std::string&)> index_of_input,
                MappableBlocks mappable_blocks);

  // Call this for each region, in the order of their addresses. Throws Error if the region cannot be saved.
  void add(MemoryRegion region);

  [[nodiscard]] const std::vector<ImageMapping>& mappings() const { return mappings_; }
  [[nodiscard]] const std::vector<KernelMapping>& kernel_mappings() const { return kernel_mappings_; }
  [[nodiscard]] uint64_t end_of_data() const { return end_of_data_; }

 private:
  enum class Page : uint8_t { kAsMapped, kSaved, kCopied };

  [[nodiscard]] std::vector<Page> classify_pages(const MemoryRegion& region) const;
  [[nodiscard]] std::vector<uintptr_t> read_memory(uint64_t address, uint64_t bytes) const;
  [[nodiscard]] bool is_heap_of_malloc(const MemoryRegion& region) const;
  void add_saved(ImageMapping mapping);
  void append(const ImageMapping& mapping);

  Files files_;
  std::function<uint32_t(const std::string&)> index_of_input_;
  MappableBlocks mappable_blocks_;
  std::vector<ImageMapping> mappings_;
  std::vector<KernelMapping> kernel_mappings_;
  uint64_t end_of_data_ = page_size();  // The first page has the header.
};

}  // namespace zygote
