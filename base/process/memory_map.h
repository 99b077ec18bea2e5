#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

// One mapping in /proc/PID/maps or /proc/PID/smaps.
struct MemoryRegion {
  uint64_t start = 0;
  uint64_t end = 0;
  int protection = 0;  // PROT_READ and so on
  bool is_shared = false;
  uint64_t offset = 0;
  std::string file_id;  // the device and the inode, as in "fe:00 1234"
  std::string name;     // a file's path, a name such as "[stack]", or empty
  std::string flags;    // the line VmFlags, which only smaps has

  [[nodiscard]] uint64_t size() const { return end - start; }
  [[nodiscard]] bool is_of_file() const { return name.starts_with('/'); }
  // `flag` is one of the two-letter names that proc(5) lists.
  [[nodiscard]] bool has_flag(std::string_view flag) const { return flags.find(flag) != std::string::npos; }
};

std::vector<MemoryRegion> parse_memory_map(std::string_view text);

// Reads the entries of a process's pages from its /proc/PID/pagemap. Throws SystemError.
class PageEntry {
 public:
  static std::vector<PageEntry> read(int page_map, const MemoryRegion& region);

  [[nodiscard]] bool is_present() const { return bit(63); }
  [[nodiscard]] bool is_swapped() const { return bit(62); }
  // A private mapping's page is the file's until the process writes to it.
  [[nodiscard]] bool is_of_file() const { return bit(61); }
  [[nodiscard]] bool is_exclusive() const { return bit(56); }

 private:
  [[nodiscard]] bool bit(unsigned number) const { return (bits_ >> number & 1U) != 0; }

  uint64_t bits_ = 0;
};

uint64_t page_size();

}  // namespace zygote
