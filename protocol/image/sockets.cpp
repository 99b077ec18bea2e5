#include "protocol/image/sockets.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "protocol/image/multicast.h"

namespace zygote {
namespace {

struct OptionName {
  int level;
  int name;
};

constexpr auto kOptions = std::to_array<OptionName>({
    {SOL_SOCKET, SO_BINDTODEVICE},
    {SOL_SOCKET, SO_BROADCAST},
    {SOL_SOCKET, SO_KEEPALIVE},
    {SOL_SOCKET, SO_LINGER},
    {SOL_SOCKET, SO_MARK},
    {SOL_SOCKET, SO_OOBINLINE},
    {SOL_SOCKET, SO_PASSCRED},
    {SOL_SOCKET, SO_PRIORITY},
    {SOL_SOCKET, SO_RCVBUF},
    {SOL_SOCKET, SO_RCVLOWAT},
    {SOL_SOCKET, SO_RCVTIMEO},
    {SOL_SOCKET, SO_REUSEADDR},
    {SOL_SOCKET, SO_REUSEPORT},
    {SOL_SOCKET, SO_SNDBUF},
    {SOL_SOCKET, SO_SNDTIMEO},
    {SOL_SOCKET, SO_TIMESTAMP},
    {SOL_IP, IP_FREEBIND},
    {SOL_IP, IP_MTU_DISCOVER},
    {SOL_IP, IP_MULTICAST_ALL},
    {SOL_IP, IP_MULTICAST_IF},
    {SOL_IP, IP_MULTICAST_LOOP},
    {SOL_IP, IP_MULTICAST_TTL},
    {SOL_IP, IP_PKTINFO},
    {SOL_IP, IP_TOS},
    {SOL_IP, IP_TRANSPARENT},
    {SOL_IP, IP_TTL},
    {SOL_IPV6, IPV6_MTU_DISCOVER},
    {SOL_IPV6, IPV6_MULTICAST_ALL},
    {SOL_IPV6, IPV6_MULTICAST_HOPS},
    {SOL_IPV6, IPV6_MULTICAST_IF},
    {SOL_IPV6, IPV6_MULTICAST_LOOP},
    {SOL_IPV6, IPV6_RECVPKTINFO},
    {SOL_IPV6, IPV6_TCLASS},
    {SOL_IPV6, IPV6_UNICAST_HOPS},
    {SOL_IPV6, IPV6_V6ONLY},
    {SOL_TCP, TCP_CONGESTION},
    {SOL_TCP, TCP_DEFER_ACCEPT},
    {SOL_TCP, TCP_FASTOPEN},
    {SOL_TCP, TCP_KEEPCNT},
    {SOL_TCP, TCP_KEEPIDLE},
    {SOL_TCP, TCP_KEEPINTVL},
    {SOL_TCP, TCP_NODELAY},
    {SOL_TCP, TCP_NOTSENT_LOWAT},
    {SOL_TCP, TCP_USER_TIMEOUT},
});

template <class Value>
Value value_from(std::string_view bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

// Returns no bytes if this kind of socket has no such option.
std::string read_option(int socket, OptionName option) {
  std::string value(sizeof(tcp_info), '\0');
  auto size = static_cast<socklen_t>(value.size());
  if (::getsockopt(socket, option.level, option.name, value.data(), &size) < 0) return "";
  value.resize(size);
  return value;
}

int read_number(int socket, int name) { return value_from<int>(read_option(socket, {SOL_SOCKET, name})); }

// Returns no bytes if the function fails. It is getsockname() or getpeername().
std::string read_address(int socket, decltype(::getsockname) function) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  if (function(socket, reinterpret_cast<sockaddr*>(&address), &size) < 0) return "";
  return {reinterpret_cast<const char*>(&address), size};
}

// Returns an empty string unless the address is that of a Unix socket with a file.
std::string path_in(std::string_view address) {
  if (value_from<sa_family_t>(address) != AF_UNIX) return "";
  const std::string_view name = address.substr(std::min(address.size(), sizeof(sa_family_t)));
  return std::string(name.substr(0, name.find('\0')));
}

// The port is at the same offset in both families.
uint16_t port_in(std::string_view address) { return ntohs(value_from<sockaddr_in>(address).sin_port); }

std::string describe_address(std::string_view address) {
  const auto family = value_from<sa_family_t>(address);
  if (family == AF_UNIX) {
    if (address.size() <= sizeof family) return "a socket with no name";
    const std::string path = path_in(address);
    return printable(path.empty() ? concat('@', address.substr(sizeof family + 1)) : path);
  }
  const auto short_address = value_from<sockaddr_in>(address);
  const auto long_address = value_from<sockaddr_in6>(address);
  const void* const host =
      family == AF_INET ? static_cast<const void*>(&short_address.sin_addr) : &long_address.sin6_addr;
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(family, host, text.data(), text.size());
  // Java gives IPv4 addresses to IPv6 sockets in this form.
  constexpr std::string_view kMapped = "::ffff:";
  std::string_view name = text.data();
  if (name.starts_with(kMapped)) name.remove_prefix(kMapped.size());
  return concat(name, " port ", port_in(address));
}

UniqueFd new_socket(const SavedSocket& saved) {
  return UniqueFd(check(::socket(saved.family, saved.type | SOCK_CLOEXEC, saved.protocol), "cannot create a socket"));
}

std::vector<SocketOption> changed_options(int socket, int unchanged_socket) {
  std::vector<SocketOption> options;
  for (const OptionName& option : kOptions) {
    std::string value = read_option(socket, option);
    if (value == read_option(unchanged_socket, option)) continue;
    // The kernel doubles the size that it is given for a buffer.
    if (option.level == SOL_SOCKET && (option.name == SO_RCVBUF || option.name == SO_SNDBUF)) {
      const int half = value_from<int>(value) / 2;
      value.assign(reinterpret_cast<const char*>(&half), sizeof half);
    }
    options.push_back({option.level, option.name, std::move(value)});
  }
  return options;
}

// A connection that has been reset, or is still being made, has no peer. Its state or its count of segments shows it.
void check_has_no_connection(int socket, const SavedSocket& saved) {
  const std::string peer = read_address(socket, ::getpeername);
  if (!peer.empty()) throw Error(concat("a connection to ", describe_address(peer)));
  const auto state = value_from<tcp_info>(read_option(socket, {SOL_TCP, TCP_INFO}));
  const bool was_connected = state.tcpi_state != TCP_CLOSE || state.tcpi_rcv_ssthresh != 0;
  if (saved.protocol == IPPROTO_TCP && state.tcpi_state != TCP_LISTEN && was_connected) {
    throw Error("a connection that is being made, or has ended");
  }
}

// For a listening socket, TCP_INFO has the backlog in this field. A Unix socket gets the largest that is allowed.
int backlog_of(int socket, const SavedSocket& saved) {
  if (saved.family == AF_UNIX) return SOMAXCONN;
  return static_cast<int>(value_from<tcp_info>(read_option(socket, {SOL_TCP, TCP_INFO})).tcpi_sacked);
}

// A socket's file outlives its process, and would make bind() fail.
void remove_file_of_ended_socket(const SavedSocket& saved, const std::string& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) < 0 || !S_ISSOCK(status.st_mode)) return;
  const UniqueFd probe(::socket(AF_UNIX, saved.type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const auto address = value_from<sockaddr_un>(saved.address);
  if (::connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0 &&
      errno == ECONNREFUSED) {
    ::unlink(path.c_str());
  }
}

void bind_socket(int socket, const SavedSocket& saved, const std::string& failure) {
  const std::string path = path_in(saved.address);
  if (!path.empty()) {
    remove_file_of_ended_socket(saved, path);
    check(::fchmod(socket, S_IRWXU), failure);  // bind() gives the file no wider mode than this.
  }
  const auto address = value_from<sockaddr_storage>(saved.address);
  const auto size = static_cast<socklen_t>(std::min(saved.address.size(), sizeof address));
  check(::bind(socket, reinterpret_cast<const sockaddr*>(&address), size), failure);
  if (path.empty()) return;
  // The rights of the old group must not go to another one.
  const bool has_old_group = ::lchown(path.c_str(), static_cast<uid_t>(-1), saved.group) == 0;
  check(::chmod(path.c_str(), has_old_group ? saved.mode : saved.mode & ~mode_t{S_IRWXG}), failure);
}

}  // namespace

SavedSocket capture_socket(int socket) {
  SavedSocket saved{.family = read_number(socket, SO_DOMAIN),
                    .type = read_number(socket, SO_TYPE),
                    .protocol = read_number(socket, SO_PROTOCOL),
                    .address = read_address(socket, ::getsockname)};
  const bool is_internet = saved.family == AF_INET || saved.family == AF_INET6;
  if (saved.family != AF_UNIX && !(is_internet && (saved.protocol == IPPROTO_TCP || saved.protocol == IPPROTO_UDP))) {
    throw Error("a socket that is neither TCP, UDP nor Unix");
  }
  check_has_no_connection(socket, saved);
  saved.options = changed_options(socket, new_socket(saved).get());
  if (saved.protocol == IPPROTO_UDP)
    std::ranges::move(multicast_memberships(socket), std::back_inserter(saved.options));
  if (is_internet ? port_in(saved.address) == 0 : saved.address.size() <= sizeof(sa_family_t)) saved.address.clear();
  if (read_number(socket, SO_ACCEPTCONN) != 0) saved.backlog = backlog_of(socket, saved);
  if (const std::string path = path_in(saved.address); !path.empty()) {
    struct stat status {};
    check(::stat(path.c_str(), &status), concat("a socket whose file is not at ", printable(path)));
    saved.mode = status.st_mode & ACCESSPERMS;
    saved.group = status.st_gid;
  }
  return saved;
}

UniqueFd recreate_socket(const SavedSocket& saved) {
  const std::string failure =
      saved.address.empty() ? "cannot set up a socket" : concat("cannot listen on ", describe_address(saved.address));
  UniqueFd socket = new_socket(saved);
  for (const auto& [level, name, value] : saved.options) {
    check(::setsockopt(socket.get(), level, name, value.data(), static_cast<socklen_t>(value.size())), failure);
  }
  if (!saved.address.empty()) bind_socket(socket.get(), saved, failure);
  if (saved.backlog) check(::listen(socket.get(), *saved.backlog), failure);
  return socket;
}

}  // namespace zygote
