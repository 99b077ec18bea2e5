#include "base/file_stamp.h"

#include <sys/stat.h>

#include <chrono>
#include <thread>

namespace zygote {
namespace {

using std::chrono::nanoseconds;
using namespace std::chrono_literals;

// A stamp with this size matches whatever the folder holds.
constexpr int64_t kAnyContents = -1;

FileStamp stamp_from(const std::string& path, const struct stat& status) {
  const nanoseconds changed = std::chrono::seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
  return {path, status.st_dev, status.st_ino, status.st_size, changed.count()};
}

}  // namespace

FileStamp FileStamp::of_open_file(const std::string& path, int fd) {
  struct stat status {};
  return ::fstat(fd, &status) == 0 ? stamp_from(path, status) : FileStamp{.path = path};
}

FileStamp FileStamp::take(const std::string& path) {
  FileStamp stamp = FileStamp{.path = path}.now();
  stamp.wait_for_next_tick();
  return stamp;
}

FileStamp FileStamp::take_of_class_path_entry(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) < 0 || !S_ISDIR(status.st_mode)) return take(path);
  return {.path = path, .device = status.st_dev, .inode = status.st_ino, .size = kAnyContents};
}

FileStamp FileStamp::now() const {
  struct stat status {};
  if (::stat(path.c_str(), &status) < 0) return {.path = path};
  if (!ignores_contents() || !S_ISDIR(status.st_mode)) return stamp_from(path, status);
  return {.path = path, .device = status.st_dev, .inode = status.st_ino, .size = kAnyContents};
}

// The file system's clock advances in ticks, and a second write within the same tick may leave the stamp unchanged. So
// the tick of the last change must be over before the file is read. Linux ticks at least every 10 ms. FAT ticks every 2
// s, which we assume if the time is a whole second.
void FileStamp::wait_for_next_tick() const {
  const nanoseconds changed(changed_ns);
  const nanoseconds tick = changed % 1s == 0s ? nanoseconds(2s) : nanoseconds(20ms);
  const nanoseconds age = std::chrono::system_clock::now().time_since_epoch() - changed;
  if (age > -tick && age < tick) std::this_thread::sleep_for(tick - age);
}

bool FileStamp::is_of_open_file(int fd) const { return of_open_file(path, fd) == *this; }

bool FileStamp::ignores_contents() const { return size == kAnyContents; }

}  // namespace zygote
