#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file_stamp.h"
#include "protocol/image/saved_descriptor.h"
#include "protocol/template/warmth.h"

// An image is a frozen template in a file. The file has an ImageHeader, then the pages of memory, and then ImageTables.
// Images are a cache: a build of zygote accepts only its own.

namespace zygote {

struct ImageHeader {
  static constexpr std::array<char, 16> kMagic{"zygote image 1\n"};

  std::array<char, 16> magic = kMagic;
  uint64_t tables_offset = 0;
  std::array<char, 32> digest{};  // of everything after the header
};

// What an image was built for.
struct ImageSummary {
  std::string key;
  int64_t built_at = 0;  // seconds since 1970
  std::string java_home;
  std::vector<std::string> vm_options;
  std::vector<std::string> class_path;
  uint64_t preloaded_classes = 0;
  uint64_t profile_bytes = 0;  // the size of the profile when the template began to boot
  std::optional<Warmth> warmth;
};

// A fact about the machine or the process that must be the same wherever the image is restored.
struct Condition {
  std::string name;
  std::string value;

  bool operator==(const Condition&) const = default;
};

// A file or folder on which the image depends. It may be one that must not exist.
struct ImageInput {
  FileStamp stamp;  // as the template found it
  std::string digest;
  bool is_watched = false;  // whether a daemon checks it before each fork, and not only when it restores the image
};

// A part of the address space. The loader maps these in order.
struct ImageMapping {
  enum class Source : uint8_t {
    kZeros,
    kImage,
    kCopyOfImage,  // anonymous memory, into which the loader reads a part of the image
    kInput,
  };

  uint64_t start = 0;
  uint64_t size = 0;
  int32_t protection = 0;
  int32_t flags = 0;   // for mmap(), such as MAP_PRIVATE and MAP_NORESERVE
  int32_t advice = 0;  // for madvise(), or 0
  Source source = Source::kZeros;
  uint32_t input = 0;  // an index of ImageTables::inputs
  uint64_t offset = 0;

  [[nodiscard]] uint64_t end() const { return start + size; }
};

// The vDSO or one of its data pages. The kernel gives each process its own, and the saved C library points into them.
struct KernelMapping {
  std::string name;
  uint64_t start = 0;
  uint64_t size = 0;
};

// Where the loader jumps once the memory is back. The function takes a Handover.
struct EntryPoint {
  uint64_t function = 0;
  uint64_t thread_pointer = 0;
};

struct ImageTables {
  ImageSummary summary;
  std::vector<Condition> conditions;
  std::vector<ImageInput> inputs;
  std::vector<ImageMapping> mappings;  // sorted by address
  std::vector<KernelMapping> kernel_mappings;
  std::vector<ImageDescriptor> descriptors;  // sorted by number
  EntryPoint entry;
};

std::string encode(const ImageTables& tables);
// Throws Error unless the tables are consistent, and refer only to the first `data_bytes` of the file.
ImageTables decode_image_tables(std::string_view bytes, uint64_t data_bytes);

// Returns whether a mapping with this name is one that the kernel makes, and that the loader moves into place.
bool is_kernel_mapping(std::string_view name);

}  // namespace zygote
