#pragma once

#include "cli/zjava/java_command.h"
#include "cli/zjava/real_java.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/loader.h"

namespace zygote {

// Makes this process the app that the command starts or restores. Throws Error, and never runs the real java.
[[noreturn]] void run_with_checkpoints(const ToolCommand& command, const CheckpointOptions& options);

// These are the steps of that. Each throws Error, and leaves the process as it was.
CheckpointedRun prepare_checkpointed_run(const ToolCommand& command, const std::string& folder);
[[noreturn]] void start_checkpointed_run(const CheckpointedRun& run);
VerifiedImage verify_checkpoint(const std::string& folder);
// The last two parameters are as in RestoredApp.
[[noreturn]] void restore_checkpoint(const ToolCommand& command, const std::string& folder, VerifiedImage verified,
                                     const WayOut& way_out, int spent_descriptor = -1, bool unblocks_signals = false);

bool is_crac_option(const std::string& word);

// Returns what SavedCommand::digest would be for a checkpoint of this command. Throws Error.
std::string digest_of_command(const ToolCommand& command);

// The message lists what is in the way, on several lines.
class CheckpointRefused : public Error {
 public:
  using Error::Error;
};

// Returns once the app's checkpoint is saved, and tells whether the app ends now. Throws CheckpointRefused or Error.
bool ask_for_checkpoint(pid_t app);

}  // namespace zygote
