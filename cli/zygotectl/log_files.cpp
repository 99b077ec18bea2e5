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

// Init writes no log in such a folder, so whatever is there comes from someone else.
UniqueFd open_folder_if_present(const std::string& path, uid_t user_of_init) {
  UniqueFd folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder && errno == ENOENT) return folder;
  struct stat status {};
  if (!folder || ::fstat(folder.get(), &status) < 0) throw_errno(concat("cannot read ", path));
  if ((status.st_uid != user_of_init && status.st_uid != 0) || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Error(concat("another user could replace the files in ", path, ", so init keeps no log there"));
  }
  return folder;
}

UniqueFd open_log_if_present(const UniqueFd& folder, const std::string& path) {
  const std::string name(file_name(path));
  UniqueFd file(::openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return file;
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) < 0) throw_errno(concat("cannot read ", path));
  if (!S_ISREG(status.st_mode)) throw Error(concat(path, " is not a regular file"));
  return file;
}

bool is_same_open_file(const UniqueFd& first, const UniqueFd& second) {
  struct stat one {};
  struct stat other {};
  return ::fstat(first.get(), &one) == 0 && ::fstat(second.get(), &other) == 0 && one.st_ino == other.st_ino;
}

}  // namespace

void LogFiles::copy_new_lines(int output) {
  const UniqueFd folder = open_folder_if_present(std::string(parent_folder(path_)), user_of_init_);
  if (!folder) return;
  // The newer file is opened first. If init renames it just then, it is opened twice, and no file is missed.
  UniqueFd newer = open_log_if_present(folder, path_);
  UniqueFd older = open_log_if_present(folder, older_log(path_));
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
