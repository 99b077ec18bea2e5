#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/event/event_loop.h"
#include "base/unique_fd.h"
#include "init/rc/script.h"

namespace zygote::init {

// The pipe that is the standard output and error of one run of a service. It hands over what arrives as whole lines.
class OutputPipe {
 public:
  // A longer line is split, so that a service cannot make init hold more.
  static constexpr size_t kMaxLineBytes = 4096;

  OutputPipe(EventLoop& loop, std::function<void(const Words& lines)> on_lines);

  // The caller gives this to the service, and then closes it.
  UniqueFd take_write_end() { return std::move(write_end_); }

  // Hands over all that the pipe holds, even a last line without a newline. Call this once the service has ended.
  void drain();

 private:
  size_t read_some();
  void flush();

  std::function<void(const Words&)> on_lines_;
  UniqueFd read_end_;
  UniqueFd write_end_;
  std::optional<Watch> watch_;
  std::string unfinished_;
};

}  // namespace zygote::init
