#include "protocol/image/image.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/digest.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process/memory_map.h"
#include "base/text.h"
#include "protocol/image/binary.h"
#include "protocol/messages.h"

namespace zygote {
namespace {

constexpr uint64_t kMostTableBytes = uint64_t{8} << 20U;
constexpr size_t kKeyLength = 16;
constexpr std::string_view kDistrust = " belongs to another user, or others can write to it";
constexpr int kFlagsOfOwnFile = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC;

void require(bool holds, std::string_view problem) {
  if (!holds) throw Error(std::string(problem));
}

bool is_whole_pages(uint64_t start, uint64_t size) {
  return start % page_size() == 0 && size % page_size() == 0 && size != 0 && start <= UINTPTR_MAX &&
         size <= UINTPTR_MAX - start;
}

void check_mapping(const ImageMapping& mapping, size_t input_count, uint64_t data_bytes) {
  using enum ImageMapping::Source;
  require(is_whole_pages(mapping.start, mapping.size), "a mapping is not made of whole pages");
  require(mapping.source <= kInput, "a mapping has an unknown source");
  require(mapping.source != kInput || mapping.input < input_count, "a mapping names an unknown file");
  if (mapping.source == kImage || mapping.source == kCopyOfImage) {
    require(mapping.offset <= data_bytes && mapping.size <= data_bytes - mapping.offset, "a mapping is cut short");
  }
}

std::string read_bytes(int fd, uint64_t offset, uint64_t size) {
  std::string bytes(static_cast<size_t>(size), '\0');
  const ssize_t count = check(::pread(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset)), "cannot read");
  require(static_cast<size_t>(count) == bytes.size(), "it ends too soon");
  return bytes;
}

}  // namespace

std::string encode(const ImageTables& tables) { return binary::encode(tables); }

ImageTables decode_image_tables(std::string_view bytes, uint64_t data_bytes) {
  auto tables = binary::decode<ImageTables>(bytes);
  uint64_t previous_end = 0;
  for (const ImageMapping& mapping : tables.mappings) {
    check_mapping(mapping, tables.inputs.size(), data_bytes);
    require(mapping.start >= std::exchange(previous_end, mapping.end()), "two mappings overlap");
  }
  for (const KernelMapping& mapping : tables.kernel_mappings) {
    require(is_whole_pages(mapping.start, mapping.size), "a mapping is not made of whole pages");
  }
  int previous_number = kReservedDescriptors - 1;
  for (const ImageDescriptor& descriptor : tables.descriptors) {
    require(descriptor.number > std::exchange(previous_number, descriptor.number), "the open files are out of order");
    require(descriptor.number < INT32_MAX, "an open file's number is too large");
  }
  return tables;
}

bool is_kernel_mapping(std::string_view name) {
  return name == "[vdso]" || name.starts_with("[vvar") || name == "[sigpage]";
}

Image Image::open(const std::string& path) {
  UniqueFd file(::open(path.c_str(), kFlagsOfOwnFile));
  if (!file && errno == ENOENT) throw MissingImage(concat(path, " does not exist"));
  if (!file) throw_errno(concat("cannot open ", path));
  check_is_trusted_folder(std::string(parent_folder(path)));
  struct stat status {};
  if (::fstat(file.get(), &status) < 0 || !is_trusted(status)) throw Error(concat(path, kDistrust));
  return read(path, std::move(file));
}

Image Image::read(const std::string& path, UniqueFd file) {
  Image image{.stamp = FileStamp::of_open_file(path, file.get())};
  try {
    ImageHeader header;
    read_bytes(file.get(), 0, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
    require(header.magic == ImageHeader::kMagic, "it does not begin as one");
    const auto size = static_cast<uint64_t>(image.stamp.size);
    require(header.tables_offset < size && size - header.tables_offset < kMostTableBytes, "its size is wrong");
    image.digest.assign(header.digest.begin(), header.digest.end());
    image.tables = decode_image_tables(read_bytes(file.get(), header.tables_offset, size - header.tables_offset),
                                       header.tables_offset);
  } catch (const Error& error) {
    throw Error(concat(path, " is not a whole image: ", error.what()));
  }
  image.file = std::move(file);
  return image;
}

ImagePlace Image::place() const { return {std::string(parent_folder(stamp.path)), tables.summary.key}; }

std::vector<ImagePlace> ImagePlace::all_in(const std::string& folder, std::string_view ending) {
  std::vector<ImagePlace> places;
  for (const std::string& name : folder_entries(folder)) {
    std::string key = name.substr(0, kKeyLength);
    if (name == concat(key, ending) && parse_integer<uint64_t>(key, 16)) places.push_back({folder, std::move(key)});
  }
  return places;
}

void ImagePlace::remove() const {
  for (const std::string& path : {image(), receipt()}) static_cast<void>(std::remove(path.c_str()));
}

std::string ImagePlace::file(std::string_view ending) const { return concat(folder, '/', key, ending); }

std::string image_key(std::string_view description) { return digest_of(description).substr(0, kKeyLength); }

bool is_trusted(const struct stat& status) {
  return (status.st_uid == ::geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void check_is_trusted_folder(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) < 0 || !is_trusted(status)) throw Error(concat(path, kDistrust));
}

std::optional<std::string> read_trusted_file(const std::string& path) {
  constexpr off_t kMostBytes = off_t{1} << 20U;
  const UniqueFd file(::open(path.c_str(), kFlagsOfOwnFile));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) < 0 || !S_ISREG(status.st_mode) || !is_trusted(status) ||
      status.st_size > kMostBytes) {
    return std::nullopt;
  }
  std::string contents(static_cast<size_t>(status.st_size), '\0');
  if (::read(file.get(), contents.data(), contents.size()) != status.st_size) return std::nullopt;
  return contents;
}

}  // namespace zygote
