#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/zjava/image_cache.h"
#include "cli/zjava/settings.h"
#include "protocol/messages.h"

// These functions act on all of this user's images.

namespace zygote {

struct ListedImage {
  std::string key;
  std::string path;  // empty if the first image for the key is still being built
  bool is_being_built = false;
  ImageSummary summary;
  uint64_t disk_kb = 0;
  uint64_t hits = 0;
  uint64_t apps = 0;
};

// The most recently used image comes first.
std::vector<ListedImage> list_images(const ImageCache& cache);
std::vector<AppInfo> list_apps(const ImageCache& cache);

// Sends the signal to one of those apps. If SIGTERM or SIGKILL ends it within a few seconds, this also kills its
// subprocesses, as a daemon would. Throws Error.
void signal_app(const ImageCache& cache, pid_t pid, int signal);

// Waits for the builders that are at work or waiting.
void await_builders();

// Leaves a receipt for each image whose files have only been copied or touched, so that its next call can use it.
void confirm_copied_images(const ImageCache& cache);

// Stops the builders, and removes the images. It also deletes the records of images that could not be built, so that
// zjava tries them again. Apps that are running go on.
void drop_all_images(const ImageCache& cache);

// Removes the images that have been idle for too long. It then removes others until the rest are within the limits,
// beginning with the lowest Usage::rank() and, within a rank, the least recently used.
void trim_cache(const ImageCache& cache, const ZjavaSettings& settings);

}  // namespace zygote
