#include "protocol/image/read_ahead.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <optional>

#include "base/files.h"
#include "base/paths.h"
#include "protocol/image/binary.h"

namespace zygote {
namespace {

struct FileRange {
  uint64_t offset = 0;
  uint64_t size = 0;
};

// This is the layout of a file beside the image.
struct NeededPages {
  std::string digest;  // of the image
  std::vector<FileRange> ranges;
};

std::string list_file(const ImagePlace& place) { return place.file(".reads"); }

uint64_t total_size(const std::vector<FileRange>& ranges) {
  uint64_t total = 0;
  for (const FileRange& range : ranges) total += range.size;
  return total;
}

// Returns nothing if this image has no list. The list is empty from the image's first start until that has been
// studied.
std::optional<std::vector<FileRange>> read_list(const Image& image, const ImagePlace& place) {
  try {
    auto list = binary::decode<NeededPages>(read_trusted_file(list_file(place)).value_or(""));
    return list.digest == image.digest ? std::optional(std::move(list.ranges)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool write_list(const Image& image, const ImagePlace& place, std::vector<FileRange> ranges) {
  const std::string bytes = binary::encode(NeededPages{image.digest, std::move(ranges)});
  if (!is_within_file_size_limit(bytes.size())) return false;
  try {
    replace_file(list_file(place), bytes);
    return true;
  } catch (const SystemError&) {
    return false;  // The disk is full or read-only.
  }
}

// On flash memory, reading this much more costs about as much as one more request.
constexpr uint64_t kLongestGap = uint64_t{16} << 10U;
// For one call of posix_fadvise(), Linux reads no more than the disk's read-ahead size, which is usually this.
constexpr uint64_t kLongestRange = uint64_t{128} << 10U;

std::vector<FileRange> cached_ranges(const Image& image) {
  const auto size = static_cast<size_t>(image.stamp.size);
  const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> is_cached((size + page - 1) / page);
  void* const mapping = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE, image.file.get(), 0);
  if (mapping == MAP_FAILED) return {};
  ::mincore(mapping, size, is_cached.data());
  ::munmap(mapping, size);
  std::vector<FileRange> ranges;
  for (size_t index = 0; index < is_cached.size(); ++index) {
    if ((is_cached[index] & 1U) == 0) continue;
    const uint64_t offset = uint64_t{index} * page;
    const bool continues_last = !ranges.empty() && offset <= ranges.back().offset + ranges.back().size + kLongestGap &&
                                offset + page <= ranges.back().offset + kLongestRange;
    if (!continues_last) ranges.push_back({offset, 0});
    ranges.back().size = offset + page - ranges.back().offset;
  }
  return ranges;
}

}  // namespace

void prepare_reading(Image& image) {
  const std::optional<std::vector<FileRange>> list = read_list(image, image.place());
  if (!list && !write_list(image, image.place(), {})) return;
  for (ImageMapping& mapping : image.tables.mappings) {
    if (mapping.source == ImageMapping::Source::kImage && mapping.advice == 0) mapping.advice = MADV_RANDOM;
  }
  if (list && list->empty()) return;  // Another copy of the service may be starting, or the power failed.
  const auto advise = [&image](uint64_t offset, uint64_t size, int advice) {
    ::posix_fadvise(image.file.get(), static_cast<off_t>(offset), static_cast<off_t>(size), advice);
  };
  uint64_t end_of_last = 0;
  for (const auto& [offset, size] : list.value_or(std::vector<FileRange>())) {
    if (offset > end_of_last) advise(end_of_last, offset - end_of_last, POSIX_FADV_DONTNEED);
    advise(offset, size, POSIX_FADV_WILLNEED);
    end_of_last = offset + size;
  }
  advise(end_of_last, 0, POSIX_FADV_DONTNEED);  // A size of 0 means the rest of the file.
}

std::optional<NarrowReading> NarrowReading::of(const Image& image) {
  std::vector<AddressRange> ranges;
  for (const ImageMapping& mapping : image.tables.mappings) {
    if (mapping.advice == MADV_RANDOM) ranges.push_back({mapping.start, mapping.end()});
  }
  if (ranges.empty()) return std::nullopt;
  const ImagePlace place = image.place();
  return NarrowReading{{canonical_path(place.folder).value_or(place.folder), place.key}, std::move(ranges)};
}

// An app goes on meeting pages that it has never read, as the JIT compiles more methods, and must not wait for the disk
// for each one. Since Linux 6.3 the kernel also takes no notice of uses under MADV_RANDOM, and so drops busy pages.
void NarrowReading::end() const {
  note_needed_pages(place);
  for (const AddressRange& range : ranges) {
    ::madvise(reinterpret_cast<void*>(static_cast<uintptr_t>(range.start)), static_cast<size_t>(range.size()),
              MADV_NORMAL);
  }
}

void note_needed_pages(const ImagePlace& place) {
  try {
    const Image image = Image::open(place.image());
    const std::optional<std::vector<FileRange>> list = read_list(image, place);
    if (!list) return;  // The service has not started from this image.
    std::vector<FileRange> ranges = cached_ranges(image);
    const uint64_t known = total_size(*list);
    const uint64_t cached = total_size(ranges);
    // If nearly all is there, something else has read the file. A list that has hardly grown is not worth a write.
    const bool tells_nothing = cached > static_cast<uint64_t>(image.stamp.size) / 10 * 9;
    if (!tells_nothing && cached > known + known / 8) write_list(image, place, std::move(ranges));
  } catch (const Error&) {
    return;
  }
}

}  // namespace zygote
