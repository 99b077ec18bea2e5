#include "runtime/checkpoint/writer.h"

#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "protocol/image/binary.h"
#include "runtime/fork/frozen/checkpoint_freeze.h"

namespace zygote {
namespace {

std::vector<Obstacle> try_to_write() {
  auto [recipe, stream_copies, command] = binary::decode<WriterOrder>(read_from_start(kOrderOfWriter));
  Inspection found = inspect_app(getppid(), std::move(stream_copies));
  for (const ImageInput& input : recipe.inputs) {
    if (input.stamp.is_current()) continue;
    found.obstacles.push_back({concat(printable(input.stamp.path), ", which has changed since the app read it")});
  }
  if (!found.obstacles.empty()) return found.obstacles;
  recipe.descriptors = std::move(found.descriptors);
  make_private_folder(recipe.place.folder);
  // In this order, a power cut never leaves one command's image beside another command.
  const ImagePlace place = recipe.place;
  const std::optional<SavedCommand> earlier = SavedCommand::read(place.folder);
  if (earlier != command) SavedCommand::remove(place.folder);
  try {
    write_image(kSocketOfWriter, std::move(recipe));
  } catch (const Error&) {
    if (earlier && earlier != command) earlier->write(place.folder);  // The earlier image is still there.
    throw;
  }
  if (earlier != command) command.write(place.folder);
  return {};
}

}  // namespace

int write_checkpoint_of_parent() {
  std::vector<Obstacle> obstacles;
  try {
    obstacles = try_to_write();
  } catch (const std::exception& error) {
    obstacles.push_back({concat("a failure to write the checkpoint: ", error.what())});
  }
  lseek(kOrderOfWriter, 0, SEEK_END);
  const std::string answer = binary::encode(obstacles);
  return write(obstacles.empty() ? kSocketOfWriter : kOrderOfWriter, answer.data(), answer.size()) > 0 ? 0 : 1;
}

}  // namespace zygote
