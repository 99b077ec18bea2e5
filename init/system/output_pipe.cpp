#include "init/system/output_pipe.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>

#include "base/error.h"

namespace zygote::init {
namespace {

// Init needs descriptors for its clients however many services it has, and must not raise its limit for good, because
// services inherit it. The kernel checks the limit only when it makes a descriptor, so this moves one above the limit.
UniqueFd move_above_limit_if_scarce(UniqueFd descriptor) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  if (static_cast<rlim_t>(descriptor.get()) < limit.rlim_cur / 4 || ::setrlimit(RLIMIT_NOFILE, &raised) < 0) {
    return descriptor;
  }
  UniqueFd moved(::fcntl(descriptor.get(), F_DUPFD_CLOEXEC, static_cast<int>(limit.rlim_cur)));
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return moved ? std::move(moved) : std::move(descriptor);
}

}  // namespace

OutputPipe::OutputPipe(EventLoop& loop, std::function<void(const Words&)> on_lines) : on_lines_(std::move(on_lines)) {
  std::array<int, 2> ends{};
  check(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe for the log");
  write_end_ = UniqueFd(ends[1]);
  read_end_ = move_above_limit_if_scarce(UniqueFd(ends[0]));
  // Opening /dev/stdout checks the pipe's mode, and the service may run as another user. Only a process that could
  // trace the service can name the pipe.
  check(::fchmod(write_end_.get(), 0622), "cannot set up the pipe for the log");
  watch_.emplace(loop, read_end_.get()).on_readable([this] { read_some(); });
}

// A process that has escaped from the service could write for ever, so this reads only what is there now.
void OutputPipe::drain() {
  int waiting = 0;
  ::ioctl(read_end_.get(), FIONREAD, &waiting);
  while (waiting > 0) {
    const size_t size = read_some();
    if (size == 0) break;
    waiting -= static_cast<int>(size);
  }
  flush();
}

size_t OutputPipe::read_some() {
  std::array<char, 16384> buffer{};
  const ssize_t size = ::read(read_end_.get(), buffer.data(), buffer.size());
  if (size == 0) {
    watch_.reset();
    flush();
  }
  if (size <= 0) return 0;
  Words lines;
  for (const char byte : std::string_view(buffer.data(), static_cast<size_t>(size))) {
    if (byte == '\n' && unfinished_.ends_with('\r')) unfinished_.pop_back();
    if (byte == '\n' || unfinished_.size() == kMaxLineBytes) lines.push_back(std::exchange(unfinished_, {}));
    if (byte != '\n') unfinished_ += byte;
  }
  on_lines_(lines);
  return static_cast<size_t>(size);
}

void OutputPipe::flush() {
  if (!unfinished_.empty()) on_lines_({std::exchange(unfinished_, {})});
}

}  // namespace zygote::init
