#include "init/system/child.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <map>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "init/system/start_notices.h"
#include "init/system/system_commands.h"
#include "protocol/init/inherited.h"

namespace zygote::init {
namespace {

constexpr int kCannotStartStatus = 127;

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) static_cast<void>(std::signal(number, SIG_DFL));
  unblock_all_signals();
}

std::vector<int> open_standard_streams(const ServiceSpec& service, int output) {
  if (service.console == "") {
    // A shell on an embedded board needs the console as its controlling terminal. The kernel refuses if standard input
    // is not a terminal, or if it belongs to another session. The service then runs without a controlling terminal.
    ::ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    return {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  }
  const int stream = open_file(service.console.value_or("/dev/null"), O_RDWR | O_APPEND).release();
  if (output >= 0) return {stream, output, output};
  return {stream, stream, stream};
}

// Moves descriptors[N] to the number N, and closes all other descriptors.
void renumber(std::vector<int> descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int& fd : descriptors) fd = check(::fcntl(fd, F_DUPFD, count), "cannot copy a descriptor");
  int number = 0;
  for (const int fd : descriptors) check(::dup2(fd, number++), "cannot copy a descriptor");
  ::closefrom(count);
}

// The logger writes to standard error, which by now may be the service's and not init's. So this function puts init's
// standard error there for the length of one message.
void log_to_init(int init_log, const ServiceSpec& service, std::string_view message) {
  const UniqueFd own(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  ::dup2(init_log, STDERR_FILENO);
  log::write_lines(log::Level::kError, concat(service.origin, ": service ", service.name, ": ", message));
  ::dup2(own.get(), STDERR_FILENO);
}

// Returns whether the variable is one that init's own supervisor, such as systemd, sets for init. Services must not
// inherit those.
bool is_addressed_to_init(std::string_view name) {
  return name.starts_with(kAndroidSocketPrefix) || name.starts_with(kAndroidFilePrefix) ||
         name.starts_with("LISTEN_") || name.starts_with("WATCHDOG_") || name == "NOTIFY_SOCKET";
}

Words service_environment(const ServiceSpec& service, const std::string& notify_socket) {
  std::map<std::string, std::string> variables = service.environment;
  if (!notify_socket.empty()) variables["NOTIFY_SOCKET"] = notify_socket;
  int number = STDERR_FILENO;
  for (const SocketSpec& socket : service.sockets) {
    variables[android_variable(kAndroidSocketPrefix, socket.name)] = concat(++number);
  }
  for (const FileSpec& file : service.files)
    variables[android_variable(kAndroidFilePrefix, file.path)] = concat(++number);

  Words environment;
  for (const std::string_view entry : all_variables()) {
    const std::string name = split(entry, '=').front();
    if (!variables.contains(name) && !is_addressed_to_init(name)) environment.emplace_back(entry);
  }
  for (const auto& [name, value] : variables) environment.push_back(concat(name, '=', value));
  return environment;
}

[[noreturn]] void run_child(const ServiceSpec& service, const Provisions& provisions, pid_t init,
                            const std::function<void(const Handover&)>& body) {
  int init_log = STDERR_FILENO;
  int start_notices = provisions.start_notices;
  const pid_t self = ::getpid();  // the body may fork into a new pid namespace
  try {
    check(::setsid(), "cannot start a session");
    die_with_parent(init);
    reset_signals();
    std::vector<int> descriptors = open_standard_streams(service, provisions.output);
    descriptors.insert(descriptors.end(), provisions.sockets.begin(), provisions.sockets.end());
    for (const FileSpec& file : service.files)
      descriptors.push_back(open_file(file.path, file.access | O_NOCTTY).release());
    const int count = static_cast<int>(descriptors.size());
    const Handover handover{count, service_environment(service, provisions.notify_socket), count, count + 1};
    descriptors.insert(descriptors.end(), {init_log, start_notices});
    renumber(descriptors);
    init_log = handover.log;
    start_notices = handover.start_notices;
    for (const int fd : {handover.log, handover.start_notices}) {
      check(::fcntl(fd, F_SETFD, FD_CLOEXEC), "cannot set up a descriptor");
    }
    body(handover);
  } catch (const std::exception& error) {
    log_to_init(init_log, service, error.what());
    StartNotices::send_failure(start_notices, self, error.what());
  }
  ::_exit(kCannotStartStatus);
}

}  // namespace

pid_t fork_service(const ServiceSpec& service, const Provisions& provisions,
                   const std::function<void(const Handover&)>& body) {
  // Signals stay blocked until the child has reset the handlers that it inherits. Otherwise a signal for the child
  // would run init's handler, which would report it to init as if init had received it.
  block_all_signals();
  const pid_t init = ::getpid();
  const pid_t child = ::fork();
  if (child == 0) run_child(service, provisions, init, body);
  unblock_all_signals();
  return check(child, "cannot fork");
}

void write_pid_files(const ServiceSpec& service, pid_t pid, const Handover& handover) {
  for (const std::string& path : service.pid_files) {
    try {
      write_in_place(path, concat(pid), 0644);
    } catch (const SystemError& error) {
      // Android's rc files name cgroups that only Android mounts. Android's init also skips such a file if it is
      // missing.
      if (error.code() != ENOENT) log_to_init(handover.log, service, concat("writepid: ", error.what()));
    }
  }
}

void die_with_parent(pid_t parent) {
  check(::prctl(PR_SET_PDEATHSIG, SIGKILL), "cannot set the parent-death signal");
  if (::getppid() != parent) ::_exit(kCannotStartStatus);
}

}  // namespace zygote::init
