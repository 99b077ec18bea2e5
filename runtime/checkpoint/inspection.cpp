#include "runtime/checkpoint/inspection.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/sockets.h"
#include "runtime/fork/audit.h"

namespace zygote {
namespace {

struct stat status_of(int fd) {
  struct stat status {};
  fstat(fd, &status);
  return status;
}

bool have_same_inode(int one, int other) {
  const struct stat first = status_of(one);
  const struct stat second = status_of(other);
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

int access_mode(const OpenDescriptor& descriptor) { return descriptor.status_flags & O_ACCMODE; }

// Duplicates share their status flags. The app is frozen, so it cannot notice that we change one for a moment.
bool are_duplicates(const OpenDescriptor& one, const OpenDescriptor& other) {
  if (one.target != other.target || one.status_flags != other.status_flags) return false;
  fcntl(one.fd, F_SETFL, one.status_flags ^ O_NONBLOCK);
  const bool has_followed = fcntl(other.fd, F_GETFL) != other.status_flags;
  fcntl(one.fd, F_SETFL, one.status_flags);
  return has_followed;
}

// The sockets on which jcmd and zygotectl reach this process are of no use to a restored one.
bool is_socket_for_tools(int socket) {
  sockaddr_un address{};
  socklen_t size = sizeof address;
  if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) < 0 || address.sun_family != AF_UNIX)
    return false;
  const std::string_view name(&address.sun_path[0], sizeof address.sun_path);
  return name.starts_with("/tmp/.java_pid") || name.starts_with(concat('\0', kCheckpointSocketPrefix));
}

int64_t in_nanoseconds(const timespec& time) { return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec; }

// Each function throws an Error that says what the descriptor is, if it cannot be made anew.
class DescriptorInspector {
 public:
  DescriptorInspector(pid_t app, std::vector<StreamCopy> stream_copies)
      : app_folder_(concat("/proc/", app, '/')), stream_copies_(std::move(stream_copies)) {
    std::erase_if(all_, [](const OpenDescriptor& each) { return each.fd < kReservedDescriptors; });
    std::ranges::sort(all_, {}, &OpenDescriptor::fd);
  }

  [[nodiscard]] const std::vector<OpenDescriptor>& all() const { return all_; }

  [[nodiscard]] SavedObject inspect(const OpenDescriptor& descriptor) const {
    if (const std::optional<int> original = original_of(descriptor)) return SavedDuplicate{*original};
    if (S_ISSOCK(descriptor.mode)) {
      if (is_dead_socket(descriptor.fd) || is_socket_for_tools(descriptor.fd)) return DeadSocket{};
      return capture_socket(descriptor.fd);
    }
    if (is_stateless_device(descriptor.target)) return SavedFile{descriptor.target};
    // The app's own view is needed, because a process sees only its own locks.
    const std::string state = read_file(concat(app_folder_, "fdinfo/", descriptor.fd));
    if (S_ISREG(descriptor.mode) || S_ISDIR(descriptor.mode)) return inspect_file(descriptor, state);
    if (descriptor.target.starts_with("pipe:")) return inspect_pipe(descriptor);
    if (descriptor.target == "anon_inode:[eventpoll]") return inspect_epoll(state);
    if (descriptor.target == "anon_inode:[timerfd]") return inspect_timer(descriptor.fd, state);
    if (descriptor.target == "anon_inode:[eventfd]") {
      return SavedEventfd{find_number(state, "eventfd-count:", 16).value_or(0),
                          find_number(state, "eventfd-semaphore:") == 1};
    }
    throw Error(descriptor.target == "anon_inode:inotify" ? "a WatchService" : printable(descriptor.target));
  }

 private:
  [[nodiscard]] std::optional<int> original_of(const OpenDescriptor& descriptor) const {
    // The number may have gone to a socket or the like since.
    for (const auto& [fd, stream] : stream_copies_) {
      if (fd == descriptor.fd && have_same_inode(fd, stream)) return stream;
    }
    for (const OpenDescriptor& earlier : all_) {
      if (earlier.fd < descriptor.fd && are_duplicates(earlier, descriptor)) return earlier.fd;
    }
    return std::nullopt;
  }

  [[nodiscard]] SavedFile inspect_file(const OpenDescriptor& descriptor, std::string_view state) const {
    const std::string name = printable(descriptor.target);
    if (status_of(descriptor.fd).st_nlink == 0) throw Error(concat(name, ", which is still open"));
    if (find_field(state, "lock:")) throw Error(concat(name, ", which is locked"));
    const bool is_log = access_mode(descriptor) == O_WRONLY && (descriptor.status_flags & O_APPEND) != 0;
    if (access_mode(descriptor) != O_RDONLY && !is_log) throw Error(concat(name, ", which is open for writing"));
    std::string path = descriptor.target;
    if (path.starts_with(app_folder_)) path.replace(0, app_folder_.size(), "/proc/self/");
    return {path, static_cast<int64_t>(find_number(state, "pos:").value_or(0)), descriptor.mode & ACCESSPERMS};
  }

  [[nodiscard]] SavedPipeEnd inspect_pipe(const OpenDescriptor& end) const {
    const auto other = std::ranges::find_if(all_, [&end](const OpenDescriptor& each) {
      return each.target == end.target && access_mode(each) != access_mode(end);
    });
    if (other == all_.end()) throw Error("a pipe whose other end is closed, or in another process");
    int unread = 0;
    ioctl(end.fd, FIONREAD, &unread);
    if (unread > 0 && access_mode(end) == O_RDONLY) throw Error("a pipe that holds unread data");
    return {other->fd};
  }

  // Each entry has a line such as "tfd: 5 events: 19 data: 5 pos:0 ino:61af sdev:7".
  static SavedEpoll inspect_epoll(std::string_view state) {
    SavedEpoll set;
    for (const std::string& line : split(state, '\n')) {
      if (!line.starts_with("tfd:")) continue;
      EpollEntry& entry = set.entries.emplace_back();
      std::string label;
      std::istringstream(line) >> label >> entry.descriptor >> label >> std::hex >> entry.events >> label >> entry.data;
      if (find_number(line.substr(line.find("ino:")), "ino:", 16) != status_of(entry.descriptor).st_ino) {
        throw Error("an epoll set with an entry whose descriptor has been closed");
      }
    }
    return set;
  }

  static SavedTimerfd inspect_timer(int fd, std::string_view state) {
    itimerspec times{};
    check(timerfd_gettime(fd, &times), "a timerfd that cannot be read");
    const bool has_unread_expiry = find_number(state, "ticks:").value_or(0) > 0;
    return {.clock = static_cast<int32_t>(find_number(state, "clockid:").value_or(0)),
            .remaining_ns = has_unread_expiry ? 1 : in_nanoseconds(times.it_value),
            .interval_ns = in_nanoseconds(times.it_interval)};
  }

  std::string app_folder_;
  std::vector<StreamCopy> stream_copies_;
  std::vector<OpenDescriptor> all_ = open_descriptors();
};

void find_subprocesses(pid_t app, std::vector<Obstacle>& obstacles) {
  for (const pid_t pid : numbered_entries("/proc")) {
    const std::optional<ProcessStat> stat = ProcessStat::read(concat("/proc/", pid));
    if (!stat || pid == getpid() || (*stat)[ProcessStat::Field::kParent] != static_cast<uint64_t>(app)) continue;
    if (stat->state() != 'Z')
      obstacles.push_back({concat("the subprocess ", pid, " (", printable(stat->name()), ')'), -pid});
  }
}

void find_other_obstacles(pid_t app, std::vector<Obstacle>& obstacles) {
  const UncopiedState state = find_uncopied_state(concat("/proc/", app));
  for (const std::string& name : state.shared_mappings) {
    obstacles.push_back({concat(name, ", which is mapped for writing")});
  }
  if (state.has_shadow_stacks) obstacles.push_back({"shadow stacks, which GLIBC_TUNABLES can turn off"});
  if (state.has_posix_timer) obstacles.push_back({"a POSIX timer"});
}

}  // namespace

Inspection inspect_app(pid_t app, std::vector<StreamCopy> stream_copies) {
  Inspection found;
  const DescriptorInspector inspector(app, std::move(stream_copies));
  for (const OpenDescriptor& descriptor : inspector.all()) {
    try {
      found.descriptors.push_back({descriptor.fd, descriptor.status_flags, inspector.inspect(descriptor)});
    } catch (const Error& error) {
      found.obstacles.push_back({error.what(), descriptor.fd});
    }
  }
  find_subprocesses(app, found.obstacles);
  find_other_obstacles(app, found.obstacles);
  return found;
}

}  // namespace zygote
