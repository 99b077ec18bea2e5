#pragma once

#include <jni.h>

#include <atomic>
#include <semaphore>
#include <stop_token>
#include <string>
#include <vector>

#include "protocol/image/checkpoint.h"
#include "runtime/checkpoint/writer.h"
#include "runtime/fork/frozen/checkpoint_freeze.h"
#include "runtime/fork/frozen/checkpoint_signals.h"

namespace zygote {

// Takes this process's checkpoint. A Java thread asks for it in take(), and the first thread does the freeze in
// serve(), because a restored process begins with that thread. A process has one Checkpointer.
class Checkpointer {
 public:
  explicit Checkpointer(CheckpointedRun run);
  static Checkpointer& instance();

  [[nodiscard]] const CheckpointedRun& run() const { return run_; }

  // Makes jdk.crac work. Throws Error or jni::PendingException.
  static void install(JNIEnv* env);

  // Call this on the first thread.
  [[noreturn]] void serve();
  // Tells that thread to end whatever it does before serve(), because a checkpoint is waiting for it.
  [[nodiscard]] std::stop_token first_request() const { return first_request_.get_token(); }

  // The app's threads must be suspended. If the checkpoint is saved, the process exits, and this call returns nothing
  // in each restored process, after the repairs. Otherwise it returns what was in the way.
  std::vector<Obstacle> take(JNIEnv* env);

  // Runs a whole checkpoint, with the program's hooks, and answers on the socket.
  void take_for_client(JNIEnv* env, int socket);

 private:
  [[nodiscard]] ImageRecipe recipe() const;
  Program repair(JNIEnv* env, RestoredApp app) const;
  void continue_as_restored_app(JNIEnv* env, const Handover& handover) const;

  const CheckpointedRun run_;
  const sigset_t ignored_by_caller_ = ignored_signals();
  std::atomic<int> client_ = -1;

  std::stop_source first_request_;
  std::binary_semaphore may_freeze_{0};
  ProcessSurvey survey_;
  CheckpointPlan plan_;
  std::binary_semaphore has_thawed_{0};
  CheckpointEnd end_;
  std::binary_semaphore is_repaired_{0};
};

}  // namespace zygote
