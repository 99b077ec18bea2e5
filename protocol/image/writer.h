#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/image/image.h"
#include "protocol/image/mappable_blocks.h"

namespace zygote {

// What is known beforehand about the template or app that is to be saved.
struct ImageRecipe {
  ImagePlace place;
  ImageSummary summary;
  std::vector<Condition> conditions;
  std::vector<ImageInput> inputs;  // without their digests
  int64_t boot_began_ns = 0;       // since 1970
  MappableBlocks mappable_blocks;
  // A checkpoint's are known beforehand. A template's are read from its snapshot.
  std::optional<std::vector<ImageDescriptor>> descriptors;
};

// Waits for a SnapshotOffer on the socket, and writes that snapshot's image and its receipt. The image gets its name
// only once all of it is on the disk. Returns the bytes that it takes there. Throws Error.
uint64_t write_image(int socket, ImageRecipe recipe);

}  // namespace zygote
