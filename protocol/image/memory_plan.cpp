#include "protocol/image/memory_plan.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

using Source = ImageMapping::Source;

// A mapping costs about as much as a few page faults, so we save a short gap instead of making two more mappings.
constexpr uint64_t kLongestSavedGap = uint64_t{256} << 10U;
// The restored stack of the first thread cannot grow, so it gets this much room below what it had used.
constexpr uint64_t kRoomForFirstStack = uint64_t{512} << 10U;

bool is_zero(std::span<const uintptr_t> words) {
  return std::ranges::all_of(words, [](uintptr_t word) { return word == 0; });
}

// glibc gives a large block a mapping of its own, and realloc() extends that with mremap(). In a mapping of the image,
// the extension would be other pages of the file, or lie past its end. mremap() refuses a block that spans two
// mappings, and realloc() then copies it. So we keep the first page of such a block anonymous. Its header is an offset
// and a size in whole pages, with only the bit IS_MMAPPED set.
bool may_begin_mapped_block(std::span<const uintptr_t> words) {
  constexpr uintptr_t kIsMapped = 2;
  const auto is_header = [](uintptr_t offset, uintptr_t size) {
    return offset < 16 && size > page_size() / 2 && (size + offset) % page_size() == kIsMapped;
  };
  return is_header(words[0], words[1]) || (sizeof(uintptr_t) == 4 && is_header(words[2], words[3]));
}

int advice_for(const MemoryRegion& region) {
  if (region.has_flag("wf")) return MADV_WIPEONFORK;
  return region.has_flag("hg") ? MADV_HUGEPAGE : 0;
}

int flags_for(const MemoryRegion& region) {
  if (region.is_shared) return MAP_SHARED;
  // Since Linux 6.7, MAP_STACK keeps huge pages out of a mapping.
  return MAP_PRIVATE | (region.has_flag("ac") ? 0 : MAP_NORESERVE) | (region.has_flag("nh") ? MAP_STACK : 0);
}

// JNI libraries are often unpacked from a jar, loaded and then deleted. The image holds all pages of such a file.
bool is_of_deleted_file(const MemoryRegion& region) { return region.name.ends_with(" (deleted)"); }

void check_can_be_saved(const MemoryRegion& region) {
  if ((is_of_deleted_file(region) && region.is_shared) || region.name.starts_with("/dev/")) {
    throw Error(concat("the JVM has mapped ", printable(region.name), ", which cannot be opened again"));
  }
  if (region.has_flag("mt")) throw Error("the JVM has tagged memory, whose tags cannot be saved");
}

}  // namespace

MemoryPlanner::MemoryPlanner(Files files, std::function<uint32_t(const std::string&)> index_of_input,
                             MappableBlocks mappable_blocks)
    : files_(files), index_of_input_(std::move(index_of_input)), mappable_blocks_(std::move(mappable_blocks)) {}

void MemoryPlanner::add(MemoryRegion region) {
  // The first two are at the same address in every process, and the kernel makes the third when it needs it.
  if (region.name == "[vsyscall]" || region.name == "[vectors]" || region.name == "[uprobes]") return;
  if (is_kernel_mapping(region.name)) return kernel_mappings_.push_back({region.name, region.start, region.size()});
  check_can_be_saved(region);
  if (region.name == "[stack]") region.start -= kRoomForFirstStack;

  const bool is_of_input = region.is_of_file() && !is_of_deleted_file(region);
  const ImageMapping whole{.protection = region.protection,
                           .flags = flags_for(region),
                           .advice = advice_for(region),
                           .source = is_of_input ? Source::kInput : Source::kZeros,
                           .input = is_of_input ? index_of_input_(region.name) : 0};
  const std::vector<Page> pages = classify_pages(region);
  const uint64_t bytes_each = region.size() / pages.size();
  for (auto first = pages.begin(); first != pages.end();) {
    const auto last = std::find_if(first, pages.end(), [&first](Page page) { return page != *first; });
    const uint64_t offset = static_cast<uint64_t>(first - pages.begin()) * bytes_each;
    ImageMapping part = whole;
    part.start = region.start + offset;
    part.size = static_cast<uint64_t>(last - first) * bytes_each;
    if (*first == Page::kAsMapped) {
      part.offset = is_of_input ? region.offset + offset : 0;
      append(part);
    } else {
      part.source = *first == Page::kCopied ? Source::kCopyOfImage : Source::kImage;
      add_saved(part);
    }
    first = last;
  }
}

// The result has an entry for each page, or a single one for the whole region. HotSpot and glibc replace memory when
// they make it inaccessible, so such a region has no contents. A wipe-on-fork region must be empty after a restore too.
std::vector<MemoryPlanner::Page> MemoryPlanner::classify_pages(const MemoryRegion& region) const {
  if (is_of_deleted_file(region)) return {region.protection == PROT_NONE ? Page::kAsMapped : Page::kSaved};
  const bool is_reservation = region.protection == PROT_NONE && !mappable_blocks_;
  if (is_reservation || region.is_shared || region.has_flag("wf")) return {Page::kAsMapped};

  const bool is_anonymous = !region.is_of_file();
  const bool may_be_foreign = is_anonymous && mappable_blocks_ && !is_heap_of_malloc(region);
  const auto is_of_vm = [this](uint64_t address) {
    return std::ranges::binary_search(*mappable_blocks_, address / kMappableBlockBytes * kMappableBlockBytes);
  };
  const Page usual = may_be_foreign ? Page::kCopied : Page::kSaved;
  const size_t longest_gap = usual == Page::kSaved ? static_cast<size_t>(kLongestSavedGap / page_size()) : 0;
  const std::vector<PageEntry> entries = PageEntry::read(files_.page_map, region);
  std::vector<Page> pages(entries.size(), Page::kAsMapped);
  size_t gap_start = 0;
  const auto close_gap = [&](size_t gap_end) {
    if (gap_end - gap_start <= longest_gap)
      std::ranges::fill(std::span(pages).first(gap_end).subspan(gap_start), usual);
    gap_start = gap_end + 1;
  };
  for (size_t index = 0; index < entries.size(); ++index) {
    const PageEntry& entry = entries[index];
    if (!(entry.is_present() || entry.is_swapped()) || entry.is_of_file()) continue;
    const uint64_t address = region.start + index * page_size();
    const std::vector<uintptr_t> words = read_memory(address, page_size());
    if (is_anonymous && is_zero(words)) continue;
    close_gap(index);
    pages[index] = is_anonymous && may_begin_mapped_block(words) ? Page::kCopied : usual;
    if (may_be_foreign && is_of_vm(address)) pages[index] = Page::kSaved;
  }
  if (gap_start > 0) close_gap(pages.size());
  return pages;
}

// A heap of glibc's begins with its arena, the heap before it, its size, and how much of it is accessible.
bool MemoryPlanner::is_heap_of_malloc(const MemoryRegion& region) const {
  constexpr uint64_t kSmallestAlignment = uint64_t{1} << 20U;
  if (region.protection != (PROT_READ | PROT_WRITE) || region.start % kSmallestAlignment != 0) return false;
  const std::vector<uintptr_t> header = read_memory(region.start, 4 * sizeof(uintptr_t));
  return header[0] != 0 && header[2] <= header[3] && header[3] == region.size();
}

std::vector<uintptr_t> MemoryPlanner::read_memory(uint64_t address, uint64_t bytes) const {
  std::vector<uintptr_t> words(static_cast<size_t>(bytes / sizeof(uintptr_t)));
  const size_t size = std::span(words).size_bytes();
  if (::pread(files_.memory, words.data(), size, static_cast<off_t>(address)) != static_cast<ssize_t>(size)) {
    throw_errno("cannot read the template's memory");
  }
  return words;
}

// When a page is first read, the kernel maps all of its block. That is much quicker if the block is one piece of the
// page cache, which takes an aligned offset and a single write. Blocks of zeros become holes in the file.
void MemoryPlanner::add_saved(ImageMapping mapping) {
  constexpr uint64_t kBlock = uint64_t{64} << 10U;
  if (mapping.size >= kBlock) end_of_data_ += (mapping.start - end_of_data_) % kBlock;
  mapping.offset = end_of_data_;
  mapping.input = 0;
  for (uint64_t address = mapping.start; address < mapping.end();) {
    const uint64_t size = std::min(kBlock - end_of_data_ % kBlock, mapping.end() - address);
    const std::vector<uintptr_t> words = read_memory(std::exchange(address, address + size), size);
    check(::lseek(files_.image, static_cast<off_t>(std::exchange(end_of_data_, end_of_data_ + size)), SEEK_SET),
          "cannot seek");
    if (!is_zero(words))
      write_all(files_.image, {reinterpret_cast<const char*>(words.data()), static_cast<size_t>(size)});
  }
  append(mapping);
}

void MemoryPlanner::append(const ImageMapping& mapping) {
  const auto kind_of = [](const ImageMapping& each) {
    return std::tuple(each.protection, each.flags, each.advice, each.source, each.input);
  };
  ImageMapping* const last = mappings_.empty() ? nullptr : &mappings_.back();
  const bool continues_last = last != nullptr && last->end() == mapping.start && kind_of(*last) == kind_of(mapping) &&
                              (mapping.source == Source::kZeros || last->offset + last->size == mapping.offset);
  if (continues_last) {
    last->size += mapping.size;
  } else {
    mappings_.push_back(mapping);
  }
}

}  // namespace zygote
