#pragma once

// On a child's socket, the daemon sends a Plan and later a frame with the request. The child answers with ChildReports,
// which have a fixed size so that it can send them before the thaw, when it may only make system calls. If the socket
// reaches end-of-file before kStarted, none of the program's code has run.

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace zygote {

struct ChildReport {
  enum class Stage : int32_t {
    kForked,  // the child exists, and `pid` is set
    kSpare,   // the child has thawed, and waits for a request
    // The child is about to let the program's threads, hooks and main run. It closes the socket after this report,
    // or, if its request awaits_proceed(), after the daemon has answered with one byte.
    kStarted,
    // `step` says what failed, and `error` is an errno value or 0. The child exits after this report.
    kFailed,
  };

  static ChildReport failure(std::string_view step, int error) noexcept {
    ChildReport report{.stage = Stage::kFailed, .error = error};
    step.copy(report.step.data(), report.step.size() - 1);
    return report;
  }

  Stage stage = Stage::kFailed;
  int32_t pid = 0;
  int32_t error = 0;
  std::array<char, 244> step{};
};

inline bool send_report(int socket, const ChildReport& report) noexcept {
  return TEMP_FAILURE_RETRY(send(socket, &report, sizeof report, MSG_NOSIGNAL)) == static_cast<ssize_t>(sizeof report);
}

// Exits if the daemon has ended first, because nobody might then know of this process.
inline void report_start_or_exit(int socket, bool awaits_proceed) noexcept {
  if (!send_report(socket, {.stage = ChildReport::Stage::kStarted})) _exit(1);
  char answer = 0;
  if (awaits_proceed && TEMP_FAILURE_RETRY(recv(socket, &answer, 1, 0)) != 1) _exit(1);
}

[[noreturn]] inline void fail_child(int socket, std::string_view step, int error) noexcept {
  send_report(socket, ChildReport::failure(step, error));
  _exit(1);
}

}  // namespace zygote
