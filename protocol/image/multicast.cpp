#include "protocol/image/multicast.h"

#include <netinet/in.h>

#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

group_req group_on(uint32_t interface, const auto& address) {
  group_req group{.gr_interface = interface};
  std::memcpy(&group.gr_group, &address, sizeof address);
  return group;
}

uint32_t leading_number(std::string_view line) {
  return parse_integer<uint32_t>(line.substr(0, line.find_first_of(" \t"))).value_or(0);
}

// A line that starts with an interface's index is followed by an indented line for each of its groups.
void add_ipv4_groups(std::vector<group_req>& groups) {
  constexpr size_t kDigits = 8;
  uint32_t interface = 0;
  for (const std::string& line : split(try_read_file("/proc/net/igmp").value_or(""), '\n')) {
    if (!line.starts_with('\t')) {
      interface = leading_number(line);
    } else if (const auto address = parse_integer<uint32_t>(trim(line).substr(0, kDigits), 16)) {
      groups.push_back(group_on(interface, sockaddr_in{.sin_family = AF_INET, .sin_addr = {*address}}));
    }
  }
}

// Each line has an interface's index and name, and then a group in hexadecimal.
void add_ipv6_groups(std::vector<group_req>& groups) {
  for (const std::string& line : split(try_read_file("/proc/net/igmp6").value_or(""), '\n')) {
    std::vector<std::string> fields = split(line, ' ');
    std::erase(fields, "");
    sockaddr_in6 address{.sin6_family = AF_INET6};
    if (fields.size() < 3 || fields[2].size() != 2 * sizeof address.sin6_addr) continue;
    for (size_t digit = 0; uint8_t & byte : address.sin6_addr.s6_addr) {
      byte = parse_integer<uint8_t>(fields[2].substr(std::exchange(digit, digit + 2), 2), 16).value_or(0);
    }
    groups.push_back(group_on(leading_number(line), address));
  }
}

}  // namespace

// The kernel does not list a socket's groups. It lists the machine's, and gives a group's filter only to a member.
std::vector<SocketOption> multicast_memberships(int socket) {
  std::vector<group_req> groups;
  add_ipv4_groups(groups);
  add_ipv6_groups(groups);
  std::vector<SocketOption> options;
  for (const group_req& group : groups) {
    const int level = group.gr_group.ss_family == AF_INET ? SOL_IP : SOL_IPV6;
    group_filter filter{.gf_interface = group.gr_interface, .gf_group = group.gr_group};
    socklen_t size = sizeof filter;
    if (::getsockopt(socket, level, MCAST_MSFILTER, &filter, &size) < 0) continue;
    if (filter.gf_numsrc != 0) throw Error("a multicast socket that takes only some senders");
    options.push_back({level, MCAST_JOIN_GROUP, {reinterpret_cast<const char*>(&group), sizeof group}});
  }
  return options;
}

}  // namespace zygote
