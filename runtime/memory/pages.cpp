#include "runtime/memory/pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/files.h"

namespace zygote {
namespace {

std::vector<MemoryRegion> own_memory_map() { return parse_memory_map(read_file("/proc/self/maps")); }
UniqueFd open_own_page_map() { return open_file("/proc/self/pagemap", O_RDONLY); }

MemoryRange bytes_at(uint64_t address, uint64_t size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel lists addresses as numbers
  return {reinterpret_cast<std::byte*>(static_cast<uintptr_t>(address)), static_cast<size_t>(size)};
}

// Returns the whole pages of the range, in a part for each private and writable mapping.
std::vector<MemoryRegion> parts_of(MemoryRange range, std::span<const MemoryRegion> regions) {
  const uint64_t first = reinterpret_cast<uintptr_t>(range.data());
  const uint64_t start = (first + page_size() - 1) / page_size() * page_size();
  const uint64_t end = (first + range.size()) / page_size() * page_size();
  std::vector<MemoryRegion> parts;
  for (auto region = std::ranges::upper_bound(regions, start, {}, &MemoryRegion::end);
       start < end && region != regions.end() && region->start < end; ++region) {
    if (region->is_shared || (region->protection & PROT_WRITE) == 0) continue;
    MemoryRegion& part = parts.emplace_back(*region);
    part.start = std::max(start, region->start);
    part.end = std::min(end, region->end);
    part.offset += part.start - region->start;
  }
  return parts;
}

// Returns the runs of pages that the process has written and shares with no other, and that `is_chosen` accepts.
std::vector<MemoryRange> own_pages(int page_map, const MemoryRegion& part, const auto& is_chosen) {
  std::vector<MemoryRange> runs;
  uint64_t address = part.start;
  for (const PageEntry& entry : PageEntry::read(page_map, part)) {
    const MemoryRange page = bytes_at(std::exchange(address, address + page_size()), page_size());
    if (!entry.is_present() || entry.is_of_file() || !entry.is_exclusive() || !is_chosen(page)) continue;
    if (!runs.empty() && runs.back().data() + runs.back().size() == page.data()) {
      runs.back() = {runs.back().data(), runs.back().size() + page.size()};
    } else {
      runs.push_back(page);
    }
  }
  return runs;
}

// Most pages that an app has written differ from the file's for good. If memory is short, the kernel soon drops the
// file's copies of them. To read those again in each round would drive out other pages, while the app stands still.
bool is_in_page_cache(const std::byte* page) {
  unsigned char state = 0;
  return mincore(const_cast<std::byte*>(page), 1, &state) != 0 || (state & 1U) != 0;
}

// Returns whether the file could be mapped.
bool add_view(int file, int protection, FileViews& views) {
  struct stat status {};
  if (fstat(file, &status) != 0) return false;
  const auto size = static_cast<size_t>(status.st_size);
  void* const start = mmap(nullptr, size, protection, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) return false;
  // On some file systems, stat() gives another device or inode than the list of mappings does.
  const std::vector<MemoryRegion> regions = own_memory_map();
  const auto own = std::ranges::upper_bound(regions, reinterpret_cast<uintptr_t>(start), {}, &MemoryRegion::end);
  views.try_emplace(own->file_id, static_cast<const std::byte*>(start), size);
  return true;
}

}  // namespace

void add_file_views(std::span<const MemoryRange> ranges, FileViews& views) {
  const std::vector<MemoryRegion> regions = own_memory_map();
  std::set<std::string> tried;
  for (const MemoryRange range : ranges) {
    for (const MemoryRegion& part : parts_of(range, regions)) {
      if (!part.is_of_file() || views.contains(part.file_id) || !tried.insert(part.name).second) continue;
      add_view(UniqueFd(open(part.name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)).get(), PROT_READ, views);
    }
  }
}

void move_into_file(std::span<const MemoryRange> ranges, FileViews& views) {
  constexpr size_t kSmallestRun = size_t{64} << 10U;  // Each mapping makes a fork slower.
  const std::vector<MemoryRegion> regions = own_memory_map();
  const UniqueFd page_map = open_own_page_map();
  const UniqueFd file(memfd_create("template", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  std::vector<std::pair<MemoryRange, int>> moves;
  size_t bytes = 0;
  for (const MemoryRange range : ranges) {
    for (const MemoryRegion& part : parts_of(range, regions)) {
      for (const MemoryRange run : own_pages(page_map.get(), part, [](MemoryRange /*page*/) { return true; })) {
        if (run.size() < kSmallestRun) continue;
        bytes += run.size();
        if (!is_within_file_size_limit(bytes) || write(file.get(), run.data(), run.size()) != std::ssize(run)) return;
        moves.emplace_back(run, part.protection);
      }
    }
  }
  // A policy may forbid code in such a file, which the view finds out before any memory has been replaced.
  if (fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW) != 0 ||
      !add_view(file.get(), PROT_READ | PROT_EXEC, views)) {
    return;
  }
  for (off_t offset = 0; const auto& [run, protection] : moves) {
    // With MAP_POPULATE the kernel would copy the pages. Reading them has them counted as this process's memory.
    if (mmap(run.data(), run.size(), protection, MAP_PRIVATE | MAP_FIXED, file.get(), offset) == MAP_FAILED) return;
    madvise(run.data(), run.size(), MADV_POPULATE_READ);
    offset += std::ssize(run);
  }
}

PageDropper::PageDropper(const FileViews& views)
    : views_(views), page_map_(open_own_page_map()), regions_(own_memory_map()) {}

// The pages that were only compared should not count as this process's memory.
PageDropper::~PageDropper() {
  for (const auto& [file, view] : views_) madvise(const_cast<std::byte*>(view.data()), view.size(), MADV_DONTNEED);
}

size_t PageDropper::drop_where(MemoryRange range, const auto& may_drop) const {
  size_t bytes = 0;
  for (const MemoryRegion& part : parts_of(range, regions_)) {
    for (const MemoryRange run :
         own_pages(page_map_.get(), part, [&](MemoryRange page) { return may_drop(part, page); })) {
      if (madvise(run.data(), run.size(), MADV_DONTNEED) == 0) bytes += run.size();
    }
  }
  return static_cast<size_t>(bytes / page_size());
}

size_t PageDropper::drop_free(MemoryRange range) const {
  return drop_where(range, [](const MemoryRegion& /*part*/, MemoryRange /*page*/) { return true; });
}

size_t PageDropper::drop_unchanged(MemoryRange range) const {
  return drop_where(range, [this](const MemoryRegion& part, MemoryRange page) {
    if (!part.is_of_file()) return std::ranges::all_of(page, [](std::byte byte) { return byte == std::byte{0}; });
    const auto view = views_.find(part.file_id);
    const uint64_t offset = part.offset + (reinterpret_cast<uintptr_t>(page.data()) - part.start);
    if (view == views_.end() || offset + page.size() > view->second.size()) return false;
    const std::byte* const original = &view->second[static_cast<size_t>(offset)];
    return is_in_page_cache(original) && std::memcmp(page.data(), original, page.size()) == 0;
  });
}

}  // namespace zygote
