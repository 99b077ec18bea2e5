#include "runtime/hotspot/code_cache.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

// The lowest bit of a method's byte says whether the method is being unloaded.
uint8_t byte_for_cycle(uint8_t number) { return static_cast<uint8_t>(number << 1U); }

std::byte* method_in(MemoryRange block) {
  static const size_t header = size_of_class("HeapBlock");
  return block.data() + header;
}

// A code heap is a row of blocks, each a number of segments long. A map has a byte for each segment.
void add_blocks(std::byte* heap, std::vector<MemoryRange>& blocks) {
  constexpr uint8_t kNeverUsed = 0xff;
  static const size_t memory = field_offset({"CodeHeap"}, "_memory");
  static const size_t map = field_offset({"CodeHeap"}, "_segmap");
  static const size_t log_of_size = field_offset({"CodeHeap"}, "_log2_segment_size");
  static const size_t low = field_offset({"VirtualSpace"}, "_low");
  static const size_t high = field_offset({"VirtualSpace"}, "_high");
  static const size_t length = field_offset({"HeapBlock::Header"}, "_length");

  MemoryRange rest{field_at<std::byte*>(heap, memory + low), field_at<std::byte*>(heap, memory + high)};
  const auto* entry = field_at<uint8_t*>(heap, map + low);
  while (!rest.empty() && *entry != kNeverUsed) {
    const uint32_t segments = field_at<uint32_t>(rest.data(), length);  // or the lower half of a word
    const size_t size = size_t{segments} << field_at<uint32_t>(heap, log_of_size);
    if (size == 0 || size > rest.size()) return;  // A compiler has marked the map, and not yet written the header.
    blocks.push_back(rest.first(size));
    rest = rest.subspan(size);
    entry += segments;
  }
}

std::vector<MemoryRange> all_blocks() {
  static auto* const list = *static_field<std::byte*>("CodeCache", "_heaps");
  static const std::span heaps(field_at<std::byte**>(list, field_offset({"GrowableArray<int>"}, "_data")),
                               field_at<uint32_t>(list, field_offset({"GrowableArrayBase"}, "_len")));
  std::vector<MemoryRange> blocks;
  for (std::byte* heap : heaps) add_blocks(heap, blocks);
  return blocks;
}

bool is_used(MemoryRange block) {
  static const size_t flag = field_offset({"HeapBlock::Header"}, "_used");
  return field_at<bool>(block.data(), flag);
}

// A free block has an empty name.
std::vector<MemoryRange> blocks_named(bool (*is_wanted)(std::string_view name)) {
  static const size_t name = field_offset({"CodeBlob"}, "_name");
  std::vector<MemoryRange> blocks = all_blocks();
  std::erase_if(blocks, [is_wanted](MemoryRange block) {
    return !is_wanted(is_used(block) ? field_at<const char*>(method_in(block), name) : "");
  });
  return blocks;
}

bool is_method(std::string_view name) { return name.ends_with("nmethod"); }
std::vector<MemoryRange> blocks_of_methods() { return blocks_named(is_method); }

}  // namespace

MemoryRange CodeCache::reserved() {
  return {*static_field<std::byte*>("CodeCache", "_low_bound"), *static_field<std::byte*>("CodeCache", "_high_bound")};
}

size_t CodeCache::used_bytes() {
  size_t bytes = 0;
  for (const MemoryRange block : all_blocks()) bytes += is_used(block) ? block.size() : 0;
  return bytes;
}

std::vector<MemoryRange> CodeCache::ranges_of_methods() {
  std::vector<MemoryRange> ranges;
  const auto is_still = [](std::string_view name) {
    return name.empty() || is_method(name) || name == "I2C/C2I adapters";
  };
  for (const MemoryRange block : blocks_named(is_still)) {
    if (!ranges.empty() && ranges.back().data() + ranges.back().size() == block.data()) {
      ranges.back() = {ranges.back().data(), ranges.back().size() + block.size()};
    } else {
      ranges.push_back(block);
    }
  }
  return ranges;
}

// JDK 17 keeps dead methods for a while, and no longer numbers them. So nine in ten must have the number.
std::vector<size_t> CodeCache::offsets_with_cycle() const {
  const std::vector<MemoryRange> blocks = blocks_of_methods();
  std::vector<size_t> matches(size_of_class("nmethod"));
  for (const MemoryRange block : blocks) {
    for (size_t offset = 0; offset < matches.size(); ++offset) {
      if (field_at<uint8_t>(method_in(block), offset) == byte_for_cycle(*cycle_)) ++matches[offset];
    }
  }
  std::vector<size_t> offsets;
  for (size_t offset = 0; offset < matches.size(); ++offset) {
    if (matches[offset] * 10 > blocks.size() * 9) offsets.push_back(offset);
  }
  return offsets;
}

void CodeCache::find_cycle_in_methods(const Survey& before) {
  std::vector<size_t> both;
  std::ranges::set_intersection(before.offsets, offsets_with_cycle(), std::back_inserter(both));
  if (*cycle_ != before.cycle && both.size() == 1) cycle_in_method_ = both.front();
}

void CodeCache::renumber_cycle(uint8_t number) const {
  if (!cycle_in_method_ || number == *cycle_) return;
  for (const MemoryRange block : blocks_of_methods()) {
    auto& byte = field_at<uint8_t>(method_in(block), *cycle_in_method_);
    if ((byte & ~1U) == byte_for_cycle(*cycle_)) byte = static_cast<uint8_t>((byte & 1U) | byte_for_cycle(number));
  }
  *cycle_ = number;
}

}  // namespace zygote
