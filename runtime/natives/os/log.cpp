#include <sys/socket.h>

#include <cstdlib>

#include "Log_jni.h"
#include "base/files.h"
#include "base/unix_socket.h"
#include "protocol/log_wire.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {
namespace {

// Returns false if the datagram could not be delivered. Opening a new socket for each line costs only microseconds, and
// leaves no descriptor open across a fork.
bool send_datagram(const char* path, std::string_view datagram) {
  if (path == nullptr) return false;
  try {
    const sockaddr_un address = unix_address(path);
    const UniqueFd socket(check(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), "cannot create a socket"));
    const timeval timeout{.tv_sec = 1};  // sendto() blocks while the receiver's queue is full.
    check(::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout), "cannot set a timeout");
    return TEMP_FAILURE_RETRY(::sendto(socket.get(), datagram.data(), datagram.size(), MSG_NOSIGNAL,
                                       reinterpret_cast<const sockaddr*>(&address), sizeof address)) >= 0;
  } catch (const Error&) {
    return false;
  }
}

// Encodes a field in the binary form of systemd's journal, in which a value may contain any bytes. The form is the
// name, a newline, the value's length as 64 bits in little-endian order, the value, and another newline.
std::string journal_field(std::string_view name, std::string_view value) {
  std::string field = concat(name, '\n');
  for (int shift = 0; shift < 64; shift += 8) field += static_cast<char>(uint64_t{value.size()} >> shift);
  return concat(field, value, '\n');
}

std::string app_name() { return std::string(trim(try_read_file("/proc/self/comm").value_or("java"))); }

const char* daemon_socket() {
  if (log_wire::pid_of_daemon != 0 && log_wire::pid_of_daemon != ::getppid()) return nullptr;
  const std::string& path = log_wire::socket_of_daemon();
  return path.empty() ? ::secure_getenv(log_wire::kSocketVariable) : path.c_str();
}

const char* journal_socket() {
  const char* path = ::secure_getenv("ZYGOTE_JOURNAL_SOCKET");
  return path != nullptr ? path : "/run/systemd/journal/socket";
}

}  // namespace

void Log::send(JNIEnv* env, jint priority, jstring tag, jstring message, jobjectArray names_and_values) {
  const std::string label(cut(jni::to_utf8(env, tag), log_wire::kMaxTagBytes));
  const std::string text(cut(jni::to_utf8(env, message), log_wire::kMaxMessageBytes));
  const std::string line = concat(label, ": ", text);
  if (send_datagram(daemon_socket(), concat(priority, line))) return;

  // The journal adds the pid itself.
  std::string entry = journal_field("PRIORITY", concat(priority)) + journal_field("SYSLOG_IDENTIFIER", app_name()) +
                      journal_field("TAG", label) + journal_field("MESSAGE", line);
  const std::vector<std::string> fields = jni::to_strings(env, names_and_values);
  for (size_t i = 0; i + 1 < fields.size(); i += 2) {
    entry += journal_field(fields[i], cut(fields[i + 1], log_wire::kMaxMessageBytes));
  }
  if (send_datagram(journal_socket(), entry)) return;

  constexpr std::string_view kLetterOfPriority = "EEEEWIID";
  const std::string shown = printable(concat(app_name(), '[', ::getpid(), "] ",
                                             kLetterOfPriority.at(static_cast<size_t>(priority)), ' ', line)) +
                            '\n';
  [[maybe_unused]] const ssize_t written = TEMP_FAILURE_RETRY(::write(STDERR_FILENO, shown.data(), shown.size()));
}

}  // namespace zygote::os
