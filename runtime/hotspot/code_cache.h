#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/hotspot/java_heap.h"

namespace zygote {

// HotSpot's compiled methods. They stand still only at a safepoint, or while the JVM is idle.
//
// Each collection that unloads classes has a number, which HotSpot writes into every compiled method. That one byte
// would cost an app a copy of all of the template's code.
class CodeCache {
 public:
  // `cycle` is the address of the current number.
  explicit CodeCache(uint8_t* cycle) : cycle_(cycle) {}

  [[nodiscard]] static MemoryRange reserved();
  [[nodiscard]] static size_t used_bytes();

  // Returns the parts of the cache that hold only compiled methods, their adapters and free blocks. The compilers'
  // buffers are in the other parts, and change even at a safepoint.
  [[nodiscard]] static std::vector<MemoryRange> ranges_of_methods();

  // The current number, and the places in a method that have it.
  struct Survey {
    uint8_t cycle = 0;
    std::vector<size_t> offsets;
  };
  [[nodiscard]] Survey survey() const { return {*cycle_, offsets_with_cycle()}; }

  // Finds the byte, as the only one that has the number in all methods, both now and before a full collection.
  void find_cycle_in_methods(const Survey& before);
  [[nodiscard]] bool has_found_cycle() const { return cycle_in_method_.has_value(); }

  [[nodiscard]] uint8_t cycle() const { return *cycle_; }

  // Gives the latest collection another number, everywhere. It does nothing unless the byte has been found.
  void renumber_cycle(uint8_t number) const;

 private:
  [[nodiscard]] std::vector<size_t> offsets_with_cycle() const;

  uint8_t* cycle_;
  std::optional<size_t> cycle_in_method_;
};

}  // namespace zygote
