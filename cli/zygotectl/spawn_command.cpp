#include "cli/zygotectl/spawn_command.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "base/files.h"
#include "base/jdk/class_path.h"
#include "base/text.h"
#include "cli/zygotectl/journal_relay.h"
#include "protocol/client/attach.h"
#include "protocol/codec.h"

namespace zygote {
namespace {

// Chooses where a detached app's output goes. The app never gets a pipe, because `pid=$(zygotectl spawn --detach ...)`
// would hang for as long as the app kept it open. A terminal is reopened for writing only. The caller's descriptor is
// open for reading too, so through it the app could read whatever is typed later.
UniqueFd open_detached_log(const Specialization& wanted) {
  bool may_share = std::filesystem::is_regular_file("/proc/self/fd/2");
  if (::isatty(STDERR_FILENO) == 1) {
    // After su, the new user can open the terminal only as /dev/tty. After `su -c`, neither name can be opened.
    const char* name = ::tcgetsid(STDERR_FILENO) >= 0 ? "/dev/tty" : "/proc/self/fd/2";
    if (UniqueFd for_writing{::open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC)}) return for_writing;
    may_share = !wanted.names_other_user_than(::geteuid());
  }
  return may_share ? duplicate(STDERR_FILENO) : open_file("/dev/null", O_WRONLY);
}

void spawn_detached(Connection& daemon, SpawnRequest request) {
  const UniqueFd nothing = open_file("/dev/null", O_RDWR);
  const UniqueFd directory = open_file(".", O_PATH | O_DIRECTORY);
  const UniqueFd log = open_detached_log(request.specialization);
  daemon.send_spawn(
      std::move(request),
      {.numbered = {{STDIN_FILENO, nothing.get()}, {STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}},
       .directory = directory.get()});
  write_all(STDOUT_FILENO, concat(daemon.expect<StartedReply>().pid, '\n'));
}

}  // namespace

void spawn(const ClientOptions& options, const std::vector<std::string>& words) {
  if (options.spawn.detach && !options.report.empty()) throw Error("--report needs an app that is not detached");
  SpawnRequest request = options.spawn;
  if (options.is_java_command) {
    if (!options.class_path.empty()) throw Error("with --java, the class path belongs among java's words, after it");
    request.java = words;
  } else {
    request.program = {.target = words.front(), .arguments = {words.begin() + 1, words.end()}};
  }
  if (!options.class_path.empty()) request.program.class_path = expand_class_path(options.class_path);
  request.descriptors = inheritable_descriptors();
  inherit_context(request);
  Connection daemon = options.connect();
  if (request.detach) return spawn_detached(daemon, std::move(request));
  const UniqueFd report =
      options.report.empty() ? UniqueFd() : open_file(options.report, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  request.watch_heap = static_cast<bool>(report);
  const ExitedReply end = [&] {
    const JournalRelay relay;
    return attach(daemon, std::move(request));
  }();
  if (report) {
    write_all(report.get(), encode(Reply(end)) + '\n');
  } else if (end.outcome == Outcome::kTimeout || end.outcome == Outcome::kOutOfMemory) {
    (void)std::fprintf(stderr, "zygotectl: the app ran out of %s\n",
                       end.outcome == Outcome::kTimeout ? "time" : "memory");
  }
  exit_as(end);
}

}  // namespace zygote
