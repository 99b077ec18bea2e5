#include "protocol/image/address_plan.h"

#include <algorithm>

#include "base/error.h"

namespace zygote {
namespace {

std::vector<AddressRange> ranges_of(const ImageTables& image) {
  std::vector<AddressRange> ranges;
  ranges.reserve(image.mappings.size() + image.kernel_mappings.size());
  for (const ImageMapping& mapping : image.mappings) ranges.push_back({mapping.start, mapping.end()});
  for (const KernelMapping& mapping : image.kernel_mappings) {
    ranges.push_back({mapping.start, mapping.start + mapping.size});
  }
  return ranges;
}

// These lie above the addresses that a process can map or unmap.
bool is_fixed_by_kernel(const MemoryRegion& region) {
  return region.name == "[vsyscall]" || region.name == "[vectors]";
}

}  // namespace

// The search starts below the highest mappings, which are stacks, and takes the top of the first gap that is wide. A
// margin on each side leaves the loader's stack and heap room to grow.
uint64_t find_free_addresses(const ImageTables& image, std::span<const MemoryRegion> present, uint64_t size) {
  constexpr uint64_t kMargin = uint64_t{16} << 20U;
  std::vector<AddressRange> taken = ranges_of(image);
  for (const MemoryRegion& region : present) {
    if (!is_fixed_by_kernel(region)) taken.push_back({region.start, region.end});
  }
  std::ranges::sort(taken, std::greater(), &AddressRange::end);
  uint64_t ceiling = taken.empty() ? 0 : taken.front().start;
  for (const AddressRange& range : taken) {
    if (ceiling > range.end && ceiling - range.end >= size + 2 * kMargin) return ceiling - kMargin - size;
    ceiling = std::min(ceiling, range.start);
  }
  throw Error("the image leaves no free addresses for its loader");
}

// The loader still allocates after it has read its memory map. So the ranges cover the gaps between its mappings too.
std::vector<AddressRange> ranges_to_unmap(const ImageTables& image, std::span<const MemoryRegion> present,
                                          AddressRange spared) {
  const std::vector<AddressRange> wanted = ranges_of(image);
  std::vector<AddressRange> kept{spared};
  uint64_t top = spared.end;
  for (const MemoryRegion& region : present) {
    if (is_fixed_by_kernel(region)) continue;
    const AddressRange range{region.start, region.end};
    const auto is_in_the_way = [&range](const AddressRange& other) { return other.overlaps(range); };
    const bool is_spared_stack = region.name == "[stack]" && std::ranges::none_of(wanted, is_in_the_way);
    if (is_spared_stack || is_kernel_mapping(region.name)) kept.push_back(range);
    top = std::max(top, region.end);
  }
  kept.push_back({top, top});
  std::ranges::sort(kept, {}, &AddressRange::start);
  std::vector<AddressRange> ranges;
  uint64_t start = 0;
  for (const AddressRange& range : kept) {
    if (range.start > start) ranges.push_back({start, range.start});
    start = range.end;
  }
  return ranges;
}

std::vector<AddressRange> matching_kernel_mappings(const ImageTables& image, std::span<const MemoryRegion> present) {
  std::vector<AddressRange> ranges;
  for (const KernelMapping& saved : image.kernel_mappings) {
    const auto found = std::ranges::find(present, saved.name, &MemoryRegion::name);
    if (found != present.end() && found->size() == saved.size) ranges.push_back({found->start, found->end});
  }
  const auto count = std::ranges::count_if(present, is_kernel_mapping, &MemoryRegion::name);
  if (ranges.size() != image.kernel_mappings.size() || std::ssize(ranges) != count) {
    throw Error("this kernel's vDSO is not like the image's");
  }
  return ranges;
}

}  // namespace zygote
