#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string_view>

#include "base/unique_fd.h"

namespace zygote::init {

// The pipe through which the processes that init has forked tell it how their services' starts went. They can share one
// pipe, because the kernel writes up to PIPE_BUF bytes to a pipe atomically.
class StartNotices {
 public:
  struct Notice {
    pid_t sender = 0;
    pid_t app = 0;                    // 0 if the start has failed
    bool is_app_verified = false;     // the kernel confirms that the app is a child of the zygote
    std::array<char, 244> failure{};  // ends with a NUL
  };

  StartNotices();

  [[nodiscard]] int read_end() const { return read_end_.get(); }
  [[nodiscard]] int write_end() const { return write_end_.get(); }

  // A forked process calls these, with its own copy of the write end.
  static void send_started(int write_end, pid_t app, bool is_verified);
  static void send_failure(int write_end, pid_t sender, std::string_view cause);

  // Returns nothing if no notice is waiting.
  [[nodiscard]] std::optional<Notice> take() const;

 private:
  UniqueFd read_end_;
  UniqueFd write_end_;
};

}  // namespace zygote::init
