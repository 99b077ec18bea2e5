#include "base/process/memory_map.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

uint64_t take_number(std::string_view& text, char separator) {
  return parse_integer<uint64_t>(take_until(text, separator), 16).value_or(0);
}

// The line looks like "7f00-7f20 r-xp 00002000 fe:00 1234    /usr/lib/libc.so.6".
MemoryRegion parse_region(std::string_view line) {
  MemoryRegion region{.start = take_number(line, '-'), .end = take_number(line, ' ')};
  const std::string_view mode = take_until(line, ' ');
  for (const auto& [letter, bit] : {std::pair('r', PROT_READ), {'w', PROT_WRITE}, {'x', PROT_EXEC}}) {
    if (mode.find(letter) != std::string_view::npos) region.protection |= bit;
  }
  region.is_shared = mode.ends_with('s');
  region.offset = take_number(line, ' ');
  region.file_id = line.substr(0, line.find(' ', line.find(' ') + 1));
  region.name = line.substr(std::min(line.find_first_of("/["), line.size()));
  return region;
}

}  // namespace

std::vector<MemoryRegion> parse_memory_map(std::string_view text) {
  constexpr std::string_view kFlags = "VmFlags:";
  std::vector<MemoryRegion> regions;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    if (!line.substr(0, line.find(' ')).ends_with(':')) {
      regions.push_back(parse_region(line));
    } else if (line.starts_with(kFlags) && !regions.empty()) {
      regions.back().flags = line.substr(kFlags.size());
    }
  }
  return regions;
}

std::vector<PageEntry> PageEntry::read(int page_map, const MemoryRegion& region) {
  std::vector<PageEntry> entries(static_cast<size_t>(region.size() / page_size()));
  const size_t size = std::span(entries).size_bytes();
  const auto offset = static_cast<off_t>(region.start / page_size() * sizeof(PageEntry));
  if (check(::pread(page_map, entries.data(), size, offset), "cannot read the page map") !=
      static_cast<ssize_t>(size)) {
    throw Error("the page map ends too soon");
  }
  return entries;
}

uint64_t page_size() { return static_cast<uint64_t>(::sysconf(_SC_PAGESIZE)); }

}  // namespace zygote
