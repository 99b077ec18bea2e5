#pragma once

#include <string>

#include "cli/zjava/image_cache.h"
#include "cli/zjava/settings.h"
#include "cli/zjava/template_key.h"

// A builder is a process that makes one key's image usable. If the files have only been copied or touched, it leaves a
// new receipt. Otherwise it has zygoted build the image. It gets none of our descriptors, nor our session or working
// directory, and passes on only the variables that the requested template lists.

namespace zygote {

struct BuildJob {
  const ImageCache& cache;
  const ZjavaSettings& settings;
  const RequestedTemplate& requested;
  const TemplateKey& key;
  BootLimit boot_limit = BootLimit::kUsual;
};

// Starts a builder with a low priority, unless the key has one or too many are waiting. It begins once this process has
// ended, when the profile has this run's classes. Throws Error, giving the reason, if the image cannot be built.
void build_in_background(const BuildJob& job);

// Runs a builder and waits for it. Throws Error, giving the reason, if the image could not be built.
void build_now(const BuildJob& job);

// Makes this process a builder with a low priority. It builds the image unless there is a good one, and returns whether
// it did. Throws Error, giving the reason, if the image could not be built.
bool build_if_due(const BuildJob& job);

// Returns whether an image that fits should still be replaced. That is so if its profile has grown, or if it is a week
// old, because all of its apps have the same addresses and stack guard.
bool is_due_for_rebuild(const ImageSummary& image, const std::string& profile);

}  // namespace zygote
