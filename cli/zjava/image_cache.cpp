#include "cli/zjava/image_cache.h"

#include <unistd.h>

#include "base/text.h"
#include "cli/zjava/folders.h"

namespace zygote {

ImageCache::ImageCache() {
  constexpr const char* kName = "images";
  try {
    own_folder_ = folders_.emplace_back(writable_cache_folder(kName));
  } catch (const Error&) {
    own_folder_.reset();
  }
  if (const std::optional<std::string> usual = cache_folder(kName); usual && usual != own_folder_) {
    folders_.push_back(*usual);
  }
}

Image ImageCache::open(const std::string& key) const {
  for (const std::string& folder : folders_) {
    const std::string path = ImagePlace{folder, key}.image();
    if (::access(path.c_str(), R_OK) == 0) return Image::open(path);
  }
  throw MissingImage("it has no image yet");
}

VerifiedImage ImageCache::find(const std::string& key, std::span<const Condition> conditions, Proof proof) const {
  Image image = open(key);
  check_label(image, key, conditions);
  for (const std::string& folder : folders_) {
    std::optional<std::vector<FileStamp>> stamps = check_receipt(image, ImagePlace{folder, key}.receipt());
    if (stamps) return {std::move(image), *std::move(stamps)};
  }
  constexpr uint64_t kClassesOfLargeImage = 1000;
  const bool is_small = image.tables.summary.preloaded_classes < kClassesOfLargeImage;
  if (proof == Proof::kReceipt || (proof == Proof::kContentsOfLargeImage && is_small)) {
    throw Error("its image or a file that it depends on has been changed or copied");
  }
  std::vector<FileStamp> stamps = compare_contents(image);
  if (own_folder_) leave_receipt(image, stamps, ImagePlace{*own_folder_, key}.receipt());
  return {std::move(image), std::move(stamps)};
}

std::optional<ImagePlace> ImageCache::own_place(const std::string& key) const {
  return own_folder_ ? std::optional(ImagePlace{*own_folder_, key}) : std::nullopt;
}

std::string profile_path(const std::string& name) { return concat(writable_cache_folder("profiles"), '/', name); }

}  // namespace zygote
