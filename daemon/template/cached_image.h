#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "daemon/config/config.h"
#include "protocol/image/verification.h"
#include "protocol/image/writer.h"
#include "protocol/template/boot_messages.h"

// The daemon's use of its cache folder. These functions read and write large files, so they run away from the loop.

namespace zygote {

// A template's place in the cache, and what was found there.
struct CachedImage {
  // The parts of the recipe that are known before the boot.
  ImageRecipe recipe;
  bool is_of_zjava = false;  // zjava limits the size of its cache itself
  std::shared_ptr<const VerifiedImage> found;
  std::string why_unfit;  // set if there is an image, but it cannot be used
};

CachedImage look_up_image(const Config& config, const TemplateSpec& spec);

// Saves the snapshot that is offered on the socket, and removes old images. Returns a line for the log. Throws Error.
std::string save_image(int socket, CachedImage cached);

}  // namespace zygote
