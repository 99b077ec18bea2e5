#pragma once

#include <cstdint>
#include <string>

#include "protocol/image/image.h"

namespace zygote {

// How much a key has been used. This is the layout of a file beside its image. Calls update the file without a lock,
// because it does no harm if one of them is not counted.
struct Usage {
  static constexpr std::string_view kEnding = ".usage";

  uint64_t calls = 0;
  uint64_t hits = 0;      // calls that ran from the image
  uint64_t days = 0;      // on which there was a call
  int64_t last_call = 0;  // nanoseconds since 1970
  uint64_t programs = 0;  // a bit for each program that has run from the image, chosen by a hash of its name

  // These two ignore failures.
  static Usage read(const ImagePlace& place);
  void write(const ImagePlace& place) const;

  void count_call();
  // Returns whether this run should record its classes. That takes some milliseconds, so only each new program does it,
  // and hits 1, 2, 4, 8 and so on, and then every 64th.
  bool count_hit(const std::string& program);

  [[nodiscard]] int64_t idle_seconds() const;
  // An image never has to make room for one of a lower rank.
  [[nodiscard]] int rank() const;
};

}  // namespace zygote
