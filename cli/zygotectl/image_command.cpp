#include "cli/zygotectl/image_command.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/text.h"
#include "cli/zygotectl/reports.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/conditions.h"
#include "protocol/image/verification.h"

namespace zygote {
namespace {

[[noreturn]] void build_image(const ClientOptions& options) {
  std::vector<std::string> words{installed_file("bin/zygoted"), "--build-image", "--config", options.config};
  if (!options.cache.empty()) words.insert(words.end(), {"--cache", options.cache});
  ::execv(words.front().c_str(), c_strings(words).data());
  throw_errno(concat("cannot run ", words.front()));
}

std::optional<std::string> why_unfit(const Image& image) {
  try {
    Image::open(image.stamp.path);
    const bool is_checkpoint = image.tables.summary.key == place_of_checkpoint("").key;
    check_conditions(image.tables.conditions,
                     is_checkpoint ? checkpoint_conditions() : present_conditions(boot_environment()));
    compare_contents(image);
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

void show_image(const std::string& path) {
  const Image image = Image::read(path, open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY));
  const std::optional<std::string> problem = why_unfit(image);
  write_all(STDOUT_FILENO, report_image(image, problem));
  if (problem) std::exit(1);
}

}  // namespace

void build_or_show_image(const ClientOptions& options) {
  if (options.config.empty() == options.image.empty()) throw Error("image needs either --config FILE or --show PATH");
  if (!options.config.empty()) build_image(options);
  show_image(options.image);
}

}  // namespace zygote
