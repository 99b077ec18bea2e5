#pragma once

#include <cstdint>

namespace zygote {

// Reads numbers in the UNSIGNED5 format of Pack200, in which HotSpot packs its larger tables. A number has up to five
// digits of base 64, the lowest first, and a byte below 192 is its last. Each byte is one larger than its digit, so
// that none is zero.
class PackedNumbers {
 public:
  explicit PackedNumbers(const uint8_t* bytes) : next_byte_(bytes) {}

  uint32_t next() {
    constexpr uint32_t kFirstWithSuccessor = 192;
    constexpr unsigned kBitsPerDigit = 6;
    constexpr unsigned kLastShift = 4 * kBitsPerDigit;
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += kBitsPerDigit) {
      const uint32_t byte = *next_byte_++;
      number += (byte - 1) << shift;
      if (byte < kFirstWithSuccessor || shift == kLastShift) return number;
    }
  }

 private:
  const uint8_t* next_byte_;
};

}  // namespace zygote
