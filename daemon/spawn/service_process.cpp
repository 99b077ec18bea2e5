#include "daemon/spawn/service_process.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/safe_folder.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "daemon/template/forked_child.h"
#include "daemon/template/template_program.h"
#include "protocol/image/image.h"
#include "protocol/template/fingerprints.h"

namespace zygote {

ServiceLog::ServiceLog(EventLoop& loop, std::string name) : name_(std::move(name)) {
  std::array<int, 2> ends{};
  check(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "cannot create a socket");
  read_end_.reset(ends[0]);
  write_end_.reset(ends[1]);
  watch_.emplace(loop, read_end_.get());
  watch_->on_readable([this] { read_lines(); });
}

void ServiceLog::read_lines() {
  for (std::array<char, 4096> line{}; watch_;) {
    const ssize_t size = ::recv(read_end_.get(), line.data(), line.size(), 0);
    if (size < 0 && errno == EAGAIN) return;
    if (size <= 0 || lines_left_-- == 0) {
      watch_.reset();
      return read_end_.reset();
    }
    log::write_lines(log::Level::kInfo,
                     concat(name_, ": ", trim(std::string_view(line.data(), static_cast<size_t>(size)))));
  }
}

std::unique_ptr<Child> start_service_process(EventLoop& loop, Reaper& reaper, ServiceLaunch launch, const Plan* plan,
                                             const OwnedDescriptors& descriptors, ServiceLog& log,
                                             const Child::Events& events) {
  BorrowedDescriptors passed;
  for (const auto& [number, descriptor] : descriptors.numbered) passed.numbered[number] = descriptor.get();
  if (descriptors.directory) passed.directory = descriptors.directory->get();
  if (descriptors.terminal) passed.terminal = descriptors.terminal->get();
  const UniqueFd log_socket = log.take_write_end();
  int& log_number = launch.order.log = STDERR_FILENO + 1;
  while (passed.numbered.contains(log_number)) ++log_number;
  if (log_number >= kReservedDescriptors) throw Error("a java command must leave one descriptor below 256 free");
  passed.numbered[log_number] = log_socket.get();

  ChildRequest child_request{.request = std::move(launch.request), .replacement = launch.order.command()};
  child_request.request.watch_heap = false;
  const std::vector<int> list = passed.pack(child_request.request);

  auto [ours, theirs] = unix_socket_pair();
  const Plan applied = plan != nullptr ? *plan : Plan{};
  write_all(ours.get(), {reinterpret_cast<const char*>(&applied), sizeof applied});
  start_template_program(std::array{std::string(kLaunchOption), std::string(kTemplateFingerprint)}, {}, theirs.get(),
                         open_file("/dev/null", O_WRONLY).get());
  auto child = std::make_unique<ForkedChild>(loop, reaper, loop, std::move(ours), events);
  child->assign(child_request, list, events);
  return child;
}

// Only the daemon's own account can write to the folders above the result, so nobody can put a link in its place. The
// daemon never looks inside it.
std::string prepare_cache_of_account(const std::string& cache, uid_t account) {
  // Other accounts may pass through the folders to their own, but cannot list them.
  constexpr mode_t kPassable = 0711;
  const std::string root = make_safe_path(std::filesystem::absolute(cache), kPassable);
  check_is_trusted_folder(root);
  const std::string services = make_safe_path(root + "/services", kPassable);
  check_is_trusted_folder(services);
  for (const std::string& folder : {root, services}) {
    const auto mode = static_cast<mode_t>(std::filesystem::status(folder).permissions());
    if (account != ::geteuid() && (mode & 0011U) != 0011U) set_folder_mode(folder, mode | 0011U);
  }
  std::string own = concat(services, '/', account);
  if (::mkdir(own.c_str(), 0700) < 0 && errno != EEXIST) throw_errno(concat("cannot create ", own));
  struct stat status {};
  check(::lstat(own.c_str(), &status), concat("cannot examine ", own));
  if (!S_ISDIR(status.st_mode)) throw Error(concat(own, " is not a folder"));
  // A power cut may have come between the steps, so each is checked at every start.
  if ((status.st_mode & 07777U) != 0700) set_folder_mode(own, 0700);
  if (status.st_uid != account)
    check(::lchown(own.c_str(), account, static_cast<gid_t>(-1)), "cannot hand over " + own);
  return own;
}

}  // namespace zygote
