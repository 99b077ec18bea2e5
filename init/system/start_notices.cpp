#include "init/system/start_notices.h"

#include <fcntl.h>
#include <unistd.h>

#include <climits>

#include "base/error.h"

namespace zygote::init {

StartNotices::StartNotices() {
  std::array<int, 2> ends{};
  check(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  read_end_ = UniqueFd(ends[0]);
  write_end_ = UniqueFd(ends[1]);
  check(::fcntl(read_end(), F_SETFL, O_NONBLOCK), "cannot set up a pipe");
}

static_assert(sizeof(StartNotices::Notice) <= PIPE_BUF);

void StartNotices::send_started(int write_end, pid_t app, bool is_verified) {
  const Notice notice{.sender = ::getpid(), .app = app, .is_app_verified = is_verified};
  check(::write(write_end, &notice, sizeof notice), "cannot report to init");
}

void StartNotices::send_failure(int write_end, pid_t sender, std::string_view cause) {
  Notice notice{.sender = sender};
  cause.copy(notice.failure.data(), notice.failure.size() - 1);
  [[maybe_unused]] const ssize_t ignored = ::write(write_end, &notice, sizeof notice);
}

std::optional<StartNotices::Notice> StartNotices::take() const {
  Notice notice;
  if (::read(read_end(), &notice, sizeof notice) <= 0) return std::nullopt;
  return notice;
}

}  // namespace zygote::init
