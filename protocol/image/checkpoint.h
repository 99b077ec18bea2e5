#pragma once

// A checkpoint is an image of an app that has started. zjava becomes such an app by executing zygote-template with
// kCheckpointedRunOption and the number of a descriptor that holds a CheckpointedRun.

#include <string>
#include <string_view>
#include <vector>

#include "protocol/image/image.h"
#include "protocol/image/restored_state.h"
#include "protocol/template/boot_messages.h"

namespace zygote {

inline constexpr std::string_view kCheckpointedRunOption = "--run-until-checkpoint";

struct CheckpointedRun {
  TemplateSpec spec;
  RestoredApp app;
  std::string folder;  // absolute
  std::vector<Condition> conditions;
};

inline ImagePlace place_of_checkpoint(std::string folder) { return {std::move(folder), "checkpoint"}; }

// The app listens on a socket in Linux's abstract namespace, whose name is this and a random number. A connection asks
// for a checkpoint. The app answers with kCheckpointIsSaved and exits, or with the reasons why it goes on.
inline constexpr std::string_view kCheckpointSocketPrefix = "zygote-checkpoint-";
inline constexpr std::string_view kCheckpointIsSaved = "saved";

}  // namespace zygote
