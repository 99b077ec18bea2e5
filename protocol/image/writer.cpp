#include "protocol/image/writer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>

#include "base/digest.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "protocol/frame.h"
#include "protocol/image/memory_plan.h"
#include "protocol/image/snapshot_offer.h"
#include "protocol/image/verification.h"
#include "protocol/messages.h"

namespace zygote {
namespace {

constexpr std::string_view kDraftEnding = ".draft";

struct Snapshot {
  SnapshotOffer offer;
  UniqueFd process_folder;
  UniqueFd memory;

  [[nodiscard]] std::string file(std::string_view name) const {
    return concat("/proc/self/fd/", process_folder.get(), '/', name);
  }
};

Snapshot receive_snapshot(int socket) {
  constexpr int kLongestWaitMilliseconds = 30'000;
  pollfd offer{.fd = socket, .events = POLLIN};
  TEMP_FAILURE_RETRY(::poll(&offer, 1, kLongestWaitMilliseconds));
  Snapshot snapshot;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> buffer{};
  iovec data{&snapshot.offer, sizeof snapshot.offer};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = buffer.data(), .msg_controllen = buffer.size()};
  std::vector<UniqueFd> descriptors;
  const ssize_t size = TEMP_FAILURE_RETRY(::recvmsg(socket, &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT));
  if (size > 0) take_descriptors(message, descriptors);
  if (size != sizeof snapshot.offer || descriptors.size() != 2) throw Error("the template gave no snapshot of itself");
  snapshot.process_folder = std::move(descriptors[0]);
  snapshot.memory = std::move(descriptors[1]);
  return snapshot;
}

// The file in which an image is written. Its writer holds a lock on it, so a draft without a lock was left by a writer
// that was killed.
class Draft {
 public:
  explicit Draft(const ImagePlace& place) : path_(place.file(concat(".XXXXXX", kDraftEnding))) {
    remove_abandoned(place.folder);
    file_.reset(check(::mkostemps(path_.data(), kDraftEnding.size(), O_CLOEXEC), "cannot create a file"));
    ::flock(file_.get(), LOCK_EX | LOCK_NB);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { ::unlink(path_.c_str()); }

  [[nodiscard]] int get() const { return file_.get(); }

  void publish_as(const std::string& path) const {
    check(::fsync(file_.get()), "cannot write");
    ::rmdir(path.c_str());  // rename() replaces anything but a folder.
    check(std::rename(path_.c_str(), path.c_str()), "cannot rename");
    check(::fsync(open_file(std::string(parent_folder(path)), O_RDONLY).get()), "cannot write");
  }

 private:
  static void remove_abandoned(const std::string& folder) {
    for (const std::string& name : folder_entries(folder)) {
      if (!name.ends_with(kDraftEnding)) continue;
      const std::string path = concat(folder, '/', name);
      const UniqueFd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
      if (file && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0) ::unlink(path.c_str());
    }
  }

  std::string path_;
  UniqueFd file_;
};

// The recipe's inputs, and the files that the snapshot turns out to have open or mapped.
class InputList {
 public:
  explicit InputList(const ImageRecipe& recipe) : boot_began_ns_(recipe.boot_began_ns) {
    for (const ImageInput& input : recipe.inputs) add(input);
  }

  // Nobody stamped such a file before the template read it, so it must be older than the boot.
  uint32_t index_of(const std::string& path) {
    if (const auto known = indexes_.find(path); known != indexes_.end()) return known->second;
    const FileStamp stamp = FileStamp{.path = path}.now();
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    if (stamp.inode == 0 || (stamp.changed_ns >= boot_began_ns_ && stamp.changed_ns <= now.count())) {
      throw Error(concat(printable(path), " has changed"));
    }
    return add({.stamp = stamp});
  }

  std::vector<ImageInput> with_digests() && {
    for (ImageInput& input : inputs_) input.digest = digest_of_input(input.stamp);
    return std::move(inputs_);
  }

 private:
  uint32_t add(const ImageInput& input) {
    const auto [entry, is_new] = indexes_.try_emplace(input.stamp.path, inputs_.size());
    if (is_new || inputs_[entry->second].stamp != input.stamp) inputs_.push_back(input);
    return entry->second;
  }

  int64_t boot_began_ns_;
  std::vector<ImageInput> inputs_;
  std::map<std::string, uint32_t> indexes_;
};

// The template has passed its audit, so a socket is one whose other end is closed. The JVM's own threads open files in
// /proc now and then, and the freeze may have caught one at that.
ImageDescriptor describe_descriptor(const Snapshot& snapshot, int number) {
  const std::string link = snapshot.file(concat("fd/", number));
  const std::string path = link_target(AT_FDCWD, link.c_str());
  if (path.starts_with("socket:")) return {.number = number, .object = DeadSocket{}};
  const std::string state = read_file(snapshot.file(concat("fdinfo/", number)));
  const auto flags = static_cast<int32_t>(find_number(state, "flags:", 8).value_or(0));
  struct stat status {};
  check(::stat(link.c_str(), &status), concat("cannot examine ", printable(path)));
  const bool is_of_process = path.starts_with("/proc/") && parse_integer<pid_t>(split(path, '/').at(2));
  if (!path.starts_with('/') || status.st_nlink == 0 || is_of_process) {
    throw Error(concat("the template has ", printable(path), " open, which cannot be opened again"));
  }
  return {number, flags, SavedFile{path, static_cast<int64_t>(find_number(state, "pos:").value_or(0))}};
}

std::vector<ImageDescriptor> describe_descriptors(const Snapshot& snapshot) {
  std::vector<int> numbers = numbered_entries(snapshot.file("fd"));
  std::ranges::sort(numbers);
  std::vector<ImageDescriptor> descriptors;
  for (const int number : numbers) {
    if (number >= kReservedDescriptors) descriptors.push_back(describe_descriptor(snapshot, number));
  }
  return descriptors;
}

void add_files_open_for_reading(std::span<const ImageDescriptor> descriptors, InputList& inputs) {
  for (const ImageDescriptor& descriptor : descriptors) {
    const auto* const file = std::get_if<SavedFile>(&descriptor.object);
    if (file == nullptr || (descriptor.flags & O_APPEND) != 0) continue;
    if (file->path.starts_with("/proc/") || file->path.starts_with("/sys/")) continue;
    struct stat status {};
    if (::stat(file->path.c_str(), &status) < 0 || S_ISREG(status.st_mode)) inputs.index_of(file->path);
  }
}

void write_at(int fd, uint64_t offset, std::string_view bytes) {
  check(::lseek(fd, static_cast<off_t>(offset), SEEK_SET), "cannot seek");
  write_all(fd, bytes);
}

}  // namespace

uint64_t write_image(int socket, ImageRecipe recipe) {
  const Snapshot snapshot = receive_snapshot(socket);
  const Draft draft(recipe.place);
  const UniqueFd page_map = open_file(snapshot.file("pagemap"), O_RDONLY);
  InputList inputs(recipe);
  MemoryPlanner planner({snapshot.memory.get(), page_map.get(), draft.get()},
                        std::bind_front(&InputList::index_of, &inputs), recipe.mappable_blocks);
  for (MemoryRegion& region : parse_memory_map(read_file(snapshot.file("smaps")))) planner.add(std::move(region));

  ImageTables tables{.summary = std::move(recipe.summary),
                     .conditions = std::move(recipe.conditions),
                     .mappings = planner.mappings(),
                     .kernel_mappings = planner.kernel_mappings(),
                     .descriptors = recipe.descriptors ? *recipe.descriptors : describe_descriptors(snapshot),
                     .entry = snapshot.offer.entry};
  add_files_open_for_reading(tables.descriptors, inputs);
  // The files in /proc of a process that has been killed read as empty, so this makes sure that it outlived the reads.
  if (read_file(snapshot.file("maps")).empty()) throw Error("the template's snapshot was killed");
  tables.inputs = std::move(inputs).with_digests();
  write_at(draft.get(), planner.end_of_data(), encode(tables));
  ImageHeader header{.tables_offset = planner.end_of_data()};
  digest_of_file(draft.get(), sizeof header).copy(header.digest.data(), header.digest.size());
  write_at(draft.get(), 0, {reinterpret_cast<const char*>(&header), sizeof header});
  draft.publish_as(recipe.place.image());

  const Image image = Image::read(recipe.place.image(), duplicate(draft.get()));
  image.stamp.wait_for_next_tick();
  std::vector<FileStamp> stamps;
  for (const ImageInput& input : tables.inputs) stamps.push_back(input.stamp);
  leave_receipt(image, stamps, recipe.place.receipt());
  struct stat status {};
  ::fstat(draft.get(), &status);
  return static_cast<uint64_t>(status.st_blocks) * S_BLKSIZE;
}

}  // namespace zygote
