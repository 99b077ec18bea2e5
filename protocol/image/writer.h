#pragma once

#include <cstdint>
#include <vector>

#include "protocol/image/image.h"

namespace zygote {

// What the daemon knows about a template that it saves.
struct ImageRecipe {
  ImagePlace place;
  ImageSummary summary;
  std::vector<Condition> conditions;
  std::vector<ImageInput> inputs;  // without their digests
  int64_t boot_began_ns = 0;       // since 1970
  // A native library may have an allocator of its own, which expects of its memory what only anonymous memory does.
  bool has_foreign_libraries = false;
};

// Waits for a SnapshotOffer on the socket, and writes that snapshot's image and its receipt. The image gets its name
// only once all of it is on the disk. Returns the bytes that it takes there. Throws Error.
uint64_t write_image(int socket, ImageRecipe recipe);

}  // namespace zygote
