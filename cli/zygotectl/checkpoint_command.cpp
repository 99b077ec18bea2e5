#include "cli/zygotectl/checkpoint_command.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/image/checkpoint.h"

namespace zygote {
namespace {

// Each line of /proc/net/unix ends with a socket's inode and its name.
std::string find_checkpoint_socket(pid_t app) {
  const std::string descriptors = concat("/proc/", app, "/fd/");
  check(::access(descriptors.c_str(), R_OK), concat("cannot look at process ", app));
  std::set<std::string> targets;
  for (const std::string& name : folder_entries(descriptors))
    targets.insert(link_target(AT_FDCWD, (descriptors + name).c_str()));
  for (const std::string& line : split(read_file("/proc/net/unix"), '\n')) {
    const std::vector<std::string> fields = split(line, ' ');
    if (fields.size() < 2 || !fields.back().starts_with(concat('@', kCheckpointSocketPrefix))) continue;
    if (targets.contains(concat("socket:[", fields[fields.size() - 2], ']'))) return fields.back();
  }
  throw Error(concat("process ", app, " takes no checkpoints: it must be running from zjava -XX:CRaCCheckpointTo=DIR"));
}

}  // namespace

void request_checkpoint(const ClientOptions& /*options*/, const std::vector<std::string>& operands) {
  const std::optional<pid_t> app = parse_integer<pid_t>(operands.front());
  if (!app || *app <= 0) throw Error(concat('"', operands.front(), "\" is not a pid"));
  const UniqueFd process(static_cast<int>(check(::syscall(SYS_pidfd_open, *app, 0), concat("process ", *app))));
  const SocketName name(find_checkpoint_socket(*app));
  const UniqueFd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  check(::connect(socket.get(), name.get(), name.size), concat("cannot reach process ", *app));
  if (peer_credentials(socket.get()).pid != *app) throw Error(concat("process ", *app, " has ended"));

  const std::string answer = read_to_end(socket.get());
  if (answer.empty()) throw Error(concat("process ", *app, " gave no answer"));
  if (answer != kCheckpointIsSaved) {
    throw ProgramError(concat("no checkpoint was taken, and the app goes on. In the way:\n", trim(answer)));
  }
  pollfd end{.fd = process.get(), .events = POLLIN};
  TEMP_FAILURE_RETRY(::poll(&end, 1, -1));
}

}  // namespace zygote
