#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace zygote {

using MemoryRange = std::span<std::byte>;

// The spaces of the Java heap, under the Serial, Parallel and G1 collectors. They stand still only at a safepoint.
class JavaHeap {
 public:
  // A space is filled from its bottom up. Nothing in its free part is ever read before it is written.
  struct Space {
    MemoryRange used;
    MemoryRange free;
  };

  // Throws Error if the JVM has another collector.
  JavaHeap();

  [[nodiscard]] std::vector<Space> spaces() const;
  [[nodiscard]] static MemoryRange reserved();
  // Returns whether the collector lets native code hold an array by pinning its region, and not by counting the thread.
  [[nodiscard]] bool pins_regions() const;
  [[nodiscard]] uint32_t collections() const;
  [[nodiscard]] uint32_t full_collections() const;

 private:
  std::byte* heap_;
  std::byte* regions_ = nullptr;    // G1's table of regions
  std::vector<std::byte*> spaces_;  // those of the other collectors
  size_t bottom_ = 0;
  size_t top_ = 0;
  size_t end_ = 0;
};

}  // namespace zygote
