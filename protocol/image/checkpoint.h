#pragma once

// A checkpoint is an image of an app that has started. zjava becomes such an app by executing zygote-template with
// kCheckpointedRunOption and the number of a descriptor that holds a CheckpointedRun.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/image/image.h"
#include "protocol/image/restored_state.h"
#include "protocol/template/boot_messages.h"

namespace zygote {

inline constexpr std::string_view kCheckpointedRunOption = "--run-until-checkpoint";

// The command that started a checkpoint's app. It has a file of its own beside the image, in a format that every build
// of zygote can read, because an upgrade is one of the reasons why the image may no longer fit.
struct SavedCommand {
  // Returns nothing if the folder has no whole file that is_trusted().
  static std::optional<SavedCommand> read(const std::string& folder);
  // Returns when the file is on the disk. Throws Error.
  void write(const std::string& folder) const;
  static void remove(const std::string& folder);

  std::string java_home;
  std::string directory;
  std::string digest;  // of the command as java has understood it, with its argument files, variables and wildcards
  std::vector<std::string> arguments;  // java's

  bool operator==(const SavedCommand&) const = default;
};

struct CheckpointedRun {
  TemplateSpec spec;
  RestoredApp app;
  std::string folder;  // absolute
  std::vector<Condition> conditions;
  SavedCommand command;
  // If this is set, the app executes it after its checkpoint, with the environment that it began with, and does not
  // exit.
  std::vector<std::string> successor;
};

inline ImagePlace place_of_checkpoint(std::string folder) { return {std::move(folder), "checkpoint"}; }

// The app listens on a socket in Linux's abstract namespace, whose name is this and a random number. A connection asks
// for a checkpoint. The app answers with kCheckpointIsSaved and exits, or with the reasons why it goes on.
inline constexpr std::string_view kCheckpointSocketPrefix = "zygote-checkpoint-";
inline constexpr std::string_view kCheckpointIsSaved = "saved";
inline constexpr std::string_view kCheckpointIsSavedAndAppGoesOn = "saved, going on";  // if it has a successor

}  // namespace zygote
