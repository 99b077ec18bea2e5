#include "init/system/listening_ports.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace zygote::init {
namespace {

// Returns the inode numbers of the process's TCP sockets, or nothing if init may not inspect the process.
std::optional<std::set<ino_t>> tcp_sockets_of(pid_t pid) {
  const std::string folder = concat("/proc/", pid, "/fd/");
  if (::access(folder.c_str(), R_OK) < 0 && errno == EACCES) return std::nullopt;
  std::set<ino_t> sockets;
  for (const int number : numbered_entries(folder)) {
    const std::string path = concat(folder, number);
    // Unlike stat(), readlink() does not ask the file's own file system, which might hang.
    std::array<char, 32> text{};
    if (::readlink(path.c_str(), text.data(), text.size() - 1) < 0 && errno == EACCES) return std::nullopt;
    if (!std::string_view(text.data()).starts_with("socket:")) continue;
    text = {};
    ::getxattr(path.c_str(), "system.sockprotoname", text.data(), text.size() - 1);
    struct stat status {};
    if (std::string_view(text.data()).find("TCP") != std::string_view::npos && ::stat(path.c_str(), &status) == 0) {
      sockets.insert(status.st_ino);
    }
  }
  return sockets;
}

// A row of /proc/PID/net/tcp reads like "0: 0100007F:1F90 00000000:0000 0A ...", where 0A means listening.
bool lists_listener(const std::string& table, uint16_t port, const std::optional<std::set<ino_t>>& among) {
  constexpr size_t kAddress = 1;
  constexpr size_t kState = 3;
  constexpr size_t kInode = 9;
  for (const std::string& row : split(table, '\n')) {
    std::vector<std::string> columns = split(row, ' ');
    std::erase(columns, "");
    if (columns.size() <= kInode || columns[kState] != "0A") continue;
    if (parse_integer<uint16_t>(split(columns[kAddress], ':').back(), 16) != port) continue;
    if (!among || among->contains(parse_integer<ino_t>(columns[kInode]).value_or(0))) return true;
  }
  return false;
}

}  // namespace

bool session_listens_on(pid_t leader, uint16_t port) {
  for (const pid_t pid : numbered_entries("/proc")) {
    if (::getsid(pid) != leader) continue;
    const std::optional<std::set<ino_t>> sockets = tcp_sockets_of(pid);
    // To print a table, the kernel walks the hash of all connections. So a table is read only if it could help.
    if (sockets && sockets->empty()) continue;
    for (const char* table : {"/net/tcp6", "/net/tcp"}) {
      if (lists_listener(try_read_file(concat("/proc/", pid, table)).value_or(""), port, sockets)) return true;
    }
  }
  return false;
}

}  // namespace zygote::init
