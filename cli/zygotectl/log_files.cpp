#include "cli/zygotectl/log_files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "protocol/init/service_report.h"

namespace zygote {
namespace {

UniqueFd open_log_if_present(const std::string& path) {
  UniqueFd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno != ENOENT) throw_errno(concat("cannot read ", path));
  return file;
}

bool is_same_open_file(const UniqueFd& first, const UniqueFd& second) {
  struct stat one {};
  struct stat other {};
  return ::fstat(first.get(), &one) == 0 && ::fstat(second.get(), &other) == 0 && one.st_ino == other.st_ino;
}

}  // namespace

void LogFiles::copy_new_lines(int output) {
  // The newer file is opened first. If init renames it just then, it is opened twice, and no file is missed.
  UniqueFd newer = open_log_if_present(path_);
  UniqueFd older = open_log_if_present(older_log(path_));
  if (reading_) write_all(output, read_to_end(reading_.get()));
  if (is_same_open_file(reading_, newer)) return;
  for (UniqueFd* file : {&older, &newer}) {
    if (!*file || is_same_open_file(reading_, *file)) continue;
    reading_ = std::move(*file);
    write_all(output, read_to_end(reading_.get()));
  }
}

void LogFiles::follow(int output) {
  constexpr int kRetryMs = 200;
  const UniqueFd changes(check(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "cannot watch the log"));
  for (;;) {
    // Init makes the folder when it first writes to a log, so there may be nothing to watch yet.
    const bool is_watched =
        ::inotify_add_watch(changes.get(), std::string(parent_folder(path_)).c_str(), IN_MODIFY) >= 0;
    copy_new_lines(output);
    pollfd entry{.fd = changes.get(), .events = POLLIN};
    check(TEMP_FAILURE_RETRY(::poll(&entry, 1, is_watched ? -1 : kRetryMs)), "cannot watch the log");
    std::array<char, 4096> events{};
    if (entry.revents != 0) check(::read(changes.get(), events.data(), events.size()), "cannot watch the log");
  }
}

}  // namespace zygote
