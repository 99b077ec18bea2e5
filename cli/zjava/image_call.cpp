#include "cli/zjava/image_call.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {

void divide_class_path(RestoredApp& app, std::span<const HeldJar> jars) {
  std::vector<std::string>& class_path = app.program.class_path;
  const bool is_start = std::ranges::all_of(jars, [](const HeldJar& jar) { return jar.entry.has_value(); }) &&
                        (jars.empty() || jars.back().entry == jars.size() - 1);
  if (is_start) {
    class_path.erase(class_path.begin(), class_path.begin() + std::ssize(jars));
    return;
  }
  // The template knows its jars by their canonical paths.
  for (const HeldJar& jar : jars) {
    if (jar.entry) class_path.at(*jar.entry) = jar.path;
  }
  app.whole_class_path = std::exchange(class_path, {});
}

void check_call_is_warm(const ImageSummary& image, const RestoredApp& app) {
  if (!image.warmth) return;
  const Call call{.program = app.program,
                  .environment = app.environment,
                  .directory = canonical_path(".").value_or(""),
                  .class_path = app.program.shown_class_path.value_or(""),
                  .is_of_warmed_program = true};
  if (const auto difference = find_difference(*image.warmth, call))
    throw Error(concat("the call differs in ", *difference));
}

}  // namespace zygote
