#pragma once

#include <chrono>
#include <string_view>

#include "base/unique_fd.h"
#include "protocol/image/handover.h"
#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

// The message to send to the daemon for each result of the freeze. The caller makes them beforehand, because frozen
// code cannot allocate.
struct FreezeReports {
  std::string_view frozen;
  std::string_view thread_did_not_stop;
  std::string_view loader_lock_held;
  std::string_view owned_mutex_held;
};

// How a process has come to be thawed.
struct Thaw {
  int socket = -1;                     // a forked child's socket to the daemon
  const Handover* handover = nullptr;  // set if the process or its template was restored from an image
  bool has_late_threads = false;       // whether all but the main thread are still parked

  [[nodiscard]] bool is_restored_app() const { return handover != nullptr && handover->becomes_app; }
};

// Does everything from the freeze to the thaw. It stops the other threads and reports that on `control`, or reports why
// it could not and exits. It then forks a child for each socket that arrives on `control`. The child reads its Plan
// from that socket, applies it and thaws, and reports its progress as protocol/template/child_report.h describes. The
// template never sees a request, so no child can find an earlier request in its memory.
//
// The daemon may also ask for a snapshot, from which it makes an image. This function returns only in a child, or in an
// app that was restored from an image, once its main thread is running. The template exits when `control` closes.
Thaw freeze_and_serve(int control, const ProcessSurvey& survey, const FreezeReports& reports,
                      std::chrono::milliseconds timeout) noexcept;

struct ForkOrder {
  char kind = 0;    // kForkChild or kForkSnapshot
  UniqueFd socket;  // empty if the byte came without a descriptor
};

// The daemon asks for a fork by sending one byte with a socket attached. The template exits here when the daemon closes
// `control`.
ForkOrder receive_order(int control) noexcept;

// If that fails, the child tells the daemon and exits.
void receive_and_apply_plan(int socket) noexcept;

// Revives the threads of a process that the loader has restored to be an app.
Thaw thaw_restored_app(const Handover& handover, const ProcessSurvey& survey) noexcept;

// Sends all the bytes, or exits the process if the other end of the socket has been closed.
void send_or_exit(int socket, std::string_view bytes) noexcept;

}  // namespace zygote
