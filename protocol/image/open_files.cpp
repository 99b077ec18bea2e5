#include "protocol/image/open_files.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/image/sockets.h"

namespace zygote {
namespace {

UniqueFd move_to_number_from(UniqueFd file, int lowest) {
  if (file.get() == lowest) return file;
  return UniqueFd(check(::fcntl(file.get(), F_DUPFD_CLOEXEC, lowest), "the limit on open files is too low"));
}

// The stamps were taken by path, and another file may have taken the name since.
UniqueFd open_unchanged(const FileStamp& stamp, int flags) {
  UniqueFd file = open_file(stamp.path, flags);
  if (!stamp.is_of_open_file(file.get())) throw Error(concat(printable(stamp.path), " has changed"));
  return file;
}

timespec to_timespec(int64_t nanoseconds) {
  constexpr int64_t kSecond = 1'000'000'000;
  return {static_cast<time_t>(nanoseconds / kSecond), static_cast<long>(nanoseconds % kSecond)};
}

UniqueFd create(const DeadSocket& /*socket*/) { return std::move(unix_socket_pair().first); }
UniqueFd create(const SavedSocket& socket) { return recreate_socket(socket); }
UniqueFd create(const SavedDuplicate& copy) { return duplicate(copy.original); }

UniqueFd create(const SavedEpoll& /*set*/) {
  return UniqueFd(check(::epoll_create1(EPOLL_CLOEXEC), "cannot create an epoll set"));
}

UniqueFd create(const SavedEventfd& saved) {
  UniqueFd file(
      check(::eventfd(0, EFD_CLOEXEC | (saved.is_semaphore ? EFD_SEMAPHORE : 0)), "cannot create an eventfd"));
  check(::eventfd_write(file.get(), saved.count), "cannot set an eventfd");
  return file;
}

UniqueFd create(const SavedTimerfd& saved) {
  UniqueFd file(check(::timerfd_create(saved.clock, TFD_CLOEXEC), "cannot create a timerfd"));
  const itimerspec times{.it_interval = to_timespec(saved.interval_ns), .it_value = to_timespec(saved.remaining_ns)};
  check(::timerfd_settime(file.get(), 0, &times, nullptr), "cannot set a timerfd");
  return file;
}

void add_entries(int number, const SavedEpoll& set) {
  for (const EpollEntry& entry : set.entries) {
    epoll_event event{.events = entry.events, .data = {.u64 = entry.data}};
    check(::epoll_ctl(number, EPOLL_CTL_ADD, entry.descriptor, &event),
          concat("cannot add descriptor ", entry.descriptor, " to an epoll set"));
  }
}

}  // namespace

UniqueFd move_above_saved_descriptors(UniqueFd file, const Image& image) {
  const std::vector<ImageDescriptor>& saved = image.tables.descriptors;
  return move_to_number_from(std::move(file), saved.empty() ? kReservedDescriptors : saved.back().number + 1);
}

OpenFiles::OpenFiles(VerifiedImage& verified) : stamps_(verified.stamps) {
  const std::vector<ImageDescriptor>& descriptors = verified.image.tables.descriptors;
  if (descriptors.empty()) return;
  raise_descriptor_limit();
  verified.image.file = move_above_saved_descriptors(std::move(verified.image.file), verified.image);
  for (const ImageDescriptor& descriptor : descriptors) {
    const auto recreate_any = [&](const auto& object) {
      if constexpr (requires { create(object); }) {
        return create(object);
      } else {
        return recreate(descriptor, object);
      }
    };
    place(std::visit(recreate_any, descriptor.object), descriptor.number);
    if ((descriptor.flags & O_NONBLOCK) != 0) ::fcntl(descriptor.number, F_SETFL, descriptor.flags);
  }
  for (const ImageDescriptor& descriptor : descriptors) {
    if (const auto* set = std::get_if<SavedEpoll>(&descriptor.object)) add_entries(descriptor.number, *set);
  }
}

int OpenFiles::input(uint32_t index) {
  UniqueFd& file = inputs_[index];
  if (!file) file = open_unchanged(stamps_.at(index), O_RDONLY);
  return file.get();
}

UniqueFd OpenFiles::recreate(const ImageDescriptor& descriptor, const SavedFile& file) {
  const int flags = descriptor.flags;
  if ((flags & O_APPEND) != 0) return open_file(file.path, flags | O_CREAT, file.mode);
  const auto stamp = std::ranges::find(stamps_, file.path, &FileStamp::path);
  const bool has_stamp = stamp != stamps_.end() && !stamp->ignores_contents();
  UniqueFd opened = has_stamp ? open_unchanged(*stamp, flags) : open_file(file.path, flags);
  if (file.offset != 0) check(::lseek(opened.get(), file.offset, SEEK_SET), "cannot seek");
  return opened;
}

// The end that comes later waits under its own number, where it is in the way of no other descriptor.
UniqueFd OpenFiles::recreate(const ImageDescriptor& descriptor, const SavedPipeEnd& end) {
  if (auto waiting = other_ends_of_pipes_.extract(descriptor.number)) return std::move(waiting.mapped());
  std::array<int, 2> numbers{};
  check(::pipe2(numbers.data(), O_CLOEXEC), "cannot create a pipe");
  UniqueFd own(numbers[0]);
  UniqueFd other(numbers[1]);
  if ((descriptor.flags & O_ACCMODE) != O_RDONLY) std::swap(own, other);
  other_ends_of_pipes_[end.other_end] = move_to_number_from(std::move(other), end.other_end);
  return own;
}

void OpenFiles::place(UniqueFd file, int number) {
  if (recreated_.emplace_back(move_to_number_from(std::move(file), number)).get() != number) {
    throw Error(concat("descriptor ", number, " is open, and the image needs that number"));
  }
}

}  // namespace zygote
