#include "daemon/template/cached_image.h"

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <map>

#include "base/environment.h"
#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/safe_folder.h"
#include "base/text.h"
#include "protocol/image/conditions.h"

namespace zygote {
namespace {

// Several daemons may share a cache, and each change of a configuration gives a new key.
constexpr size_t kMostImages = 8;

// The program's own code may have kept something of the daemon's user or working directory.
std::string key_of(const TemplateSpec& spec) {
  if (!spec.runs_application_code()) return image_key(encode(spec));
  return image_key(concat(encode(spec), '\0', ::geteuid(), '\0', variable("HOME").value_or(""), '\0',
                          std::filesystem::current_path().native()));
}

// A profile that apps add to is no input, because an image with fewer of its classes is only slower.
ImageRecipe begin_recipe(ImagePlace place, const TemplateSpec& spec) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  ImageRecipe recipe{.summary = {.key = place.key,
                                 .built_at = now / std::chrono::seconds(1),
                                 .java_home = spec.java_home,
                                 .vm_options = spec.vm_options,
                                 .class_path = spec.class_path},
                     .conditions = present_conditions(boot_environment()),
                     .boot_began_ns = now.count()};
  recipe.place = std::move(place);
  if (!spec.preload.empty()) recipe.inputs.push_back({FileStamp::take(std::filesystem::absolute(spec.preload))});
  if (spec.profile) {
    const FileStamp profile = FileStamp{.path = spec.profile->path}.now();
    recipe.summary.profile_bytes = static_cast<uint64_t>(profile.size);
    if (!spec.learns()) recipe.inputs.push_back({FileStamp::take(profile.path)});
  }
  return recipe;
}

void remove_oldest_images(const ImagePlace& newest) {
  std::multimap<int64_t, ImagePlace, std::greater<>> others;
  for (ImagePlace& place : ImagePlace::all_in(newest.folder, ImagePlace::kImageEnding)) {
    if (place.key != newest.key) others.emplace(FileStamp{.path = place.image()}.now().changed_ns, std::move(place));
  }
  for (size_t count = 1; const auto& [time, place] : others) {
    if (++count > kMostImages) place.remove();
  }
}

}  // namespace

CachedImage look_up_image(const Config& config, const TemplateSpec& spec) {
  const bool is_of_zjava = !config.image_key.empty();
  const ImagePlace place{std::filesystem::absolute(config.cache), is_of_zjava ? config.image_key : key_of(spec)};
  CachedImage cached{.recipe = begin_recipe(place, spec), .is_of_zjava = is_of_zjava};
  if (config.ignores_image) return cached;
  try {
    cached.found = std::make_shared<VerifiedImage>(verify_image(place, cached.recipe.conditions));
  } catch (const MissingImage&) {
    return cached;
  } catch (const Error& error) {
    cached.why_unfit = error.what();
  }
  return cached;
}

std::string save_image(int socket, CachedImage cached) {
  const ImagePlace place = cached.recipe.place;
  // Through a link, another user could make root create and remove files in a folder of their choice.
  if (::geteuid() == 0 && !cached.is_of_zjava) make_safe_path(place.folder, 0700);
  make_private_folder(place.folder);
  check_is_trusted_folder(place.folder);
  const uint64_t bytes = write_image(socket, std::move(cached.recipe));
  if (!cached.is_of_zjava) remove_oldest_images(place);
  return concat("saved the image ", place.image(), ", of ", bytes >> 20U, " MiB");
}

}  // namespace zygote
