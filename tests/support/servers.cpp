#include "tests/support/servers.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/xattr.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/support/jdk.h"
#include "tests/support/paths.h"
#include "tests/support/tools.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

uint16_t next_port() {
  static uint16_t port = 18'000;
  return ++port;
}

// Linux has all of 127.0.0.0/8 on its loopback interface, and a pid has at most 22 bits.
uint32_t own_host() { return 0x7f400000U + static_cast<uint32_t>(::getpid()); }

std::string protocol_of_socket(const std::string& descriptor) {
  std::string name(16, '\0');
  name.resize(static_cast<size_t>(
      std::max<ssize_t>(::getxattr(descriptor.c_str(), "system.sockprotoname", name.data(), name.size()), 0)));
  return name;
}

}  // namespace

OwnAddress::OwnAddress() : host_(own_host()), port_(next_port()) {}

Arguments OwnAddress::host_and_port() const { return {::inet_ntoa({htonl(host_)}), concat(port_)}; }

UniqueFd OwnAddress::connect() const {
  UniqueFd socket(check(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket"));
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(host_)}};
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0) return {};
  return socket;
}

std::string OwnAddress::get(const std::string& path) const {
  const UniqueFd socket = connect();
  if (!socket) return "";
  const timeval limit{.tv_sec = static_cast<time_t>(wait_timeout().count())};
  check(::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), "cannot limit the wait");
  write_all(socket.get(), concat("GET ", path, " HTTP/1.0\r\n\r\n"));
  const std::string reply = read_to_end(socket.get());
  return reply.substr(reply.rfind('\n') + 1);
}

bool Server::is_installed() const {
  return std::ranges::all_of(jars, [](const std::string& jar) { return std::filesystem::exists(jar); });
}

Arguments Server::build(const TempDir& folder, const OwnAddress& address) const {
  const std::string class_path = join(Arguments{folder / "server.jar"} + jars, ":");
  const std::string source = source_file(concat("tests/workloads/servers/", main_class, ".java"));
  output_of({.argv = {default_jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "-proc:none",
                      "-Xlint:all,-path,-classfile", "-Werror", "-cp", class_path, "-d", folder / "classes", source}});
  output_of({.argv = {default_jdk().tool("jar"), "cf", folder / "server.jar", "-C", folder / "classes", "."}});
  return Arguments{"-cp", class_path, main_class} + address.host_and_port();
}

std::vector<Server> workload_servers() {
  std::vector<Server> servers;
  for (const Arguments& row : read_table("tests/workloads/servers.tsv")) {
    Server& server = servers.emplace_back(Server{.name = row.at(0), .main_class = row.at(2)});
    for (const std::string& jar : split(row.at(3), ' ')) {
      if (jar != "-") server.jars.push_back(concat("/usr/share/java/", jar, ".jar"));
    }
  }
  return servers;
}

// Each of the servers has one listening socket.
bool has_tcp_connection(pid_t pid) {
  const std::string folder = concat("/proc/", pid, "/fd/");
  return std::ranges::count_if(folder_entries(folder), [&folder](const std::string& name) {
           return protocol_of_socket(folder + name).starts_with("TCP");
         }) > 1;
}

}  // namespace zygote::testing
