#pragma once

#include <chrono>
#include <csignal>

#include "runtime/fork/frozen/fork_server.h"
#include "runtime/fork/frozen/parking.h"

namespace zygote {

// The program that writes a checkpoint finds these two descriptors, and inherits all from kReservedDescriptors on.
inline constexpr int kSocketOfWriter = 3;
inline constexpr int kOrderOfWriter = 4;

// Everything that a checkpoint needs while the process is frozen.
struct CheckpointPlan {
  char* const* writer_arguments = nullptr;  // for this process's own program
  int order = -1;
  int own_socket = -1;
  int writer_socket = -1;    // The call closes this one.
  int descriptor_limit = 0;  // No descriptor's number is as high.
  int client = -1;           // who has asked for the checkpoint, if anyone
  sigset_t ignored_by_caller{};
  const char* attach_socket = nullptr;
  char* const* successor = nullptr;  // a command to execute instead of exiting
  char* const* environment_of_successor = nullptr;
};

struct CheckpointEnd {
  FreezeResult freeze = FreezeResult::kFrozen;
  const Handover* handover = nullptr;  // set in a process that has been restored from the checkpoint
};

// Freezes the process and starts the writer. If that saves the checkpoint, the process exits. Otherwise the call
// returns, with the threads running again. It also returns in each restored process. Call it on the first thread.
CheckpointEnd freeze_for_checkpoint(const ProcessSurvey& survey, const CheckpointPlan& plan,
                                    std::chrono::milliseconds timeout) noexcept;

}  // namespace zygote
