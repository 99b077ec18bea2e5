#pragma once

// A frozen app cannot allocate memory, so another process inspects it and writes its checkpoint. That process is this
// program again, with kWriterOption. It reads a WriterOrder from a file. Then it either answers on its socket that the
// checkpoint is on the disk, or appends a list of Obstacles to that file.

#include <string_view>

#include "protocol/image/checkpoint.h"
#include "protocol/image/writer.h"
#include "runtime/checkpoint/inspection.h"

namespace zygote {

inline constexpr std::string_view kWriterOption = "--write-checkpoint";

struct WriterOrder {
  ImageRecipe recipe;  // The writer adds the descriptors.
  std::vector<StreamCopy> stream_copies;
  SavedCommand command;
};

// Returns the writer's exit status.
int write_checkpoint_of_parent();

}  // namespace zygote
