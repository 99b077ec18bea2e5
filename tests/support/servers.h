#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "base/unique_fd.h"
#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace zygote::testing {

// An address for one server. No other test uses its host, and the kernel never picks its port for a client, so it stays
// free while no server is running.
class OwnAddress {
 public:
  OwnAddress();

  [[nodiscard]] Arguments host_and_port() const;
  // The result is empty if nothing listens there.
  [[nodiscard]] UniqueFd connect() const;
  // Returns the body of the answer, or nothing if the connection is refused.
  [[nodiscard]] std::string get(const std::string& path) const;

 private:
  uint32_t host_;
  uint16_t port_;
};

// A real HTTP server from tests/workloads/servers.tsv. It answers "served PATH".
struct Server {
  std::string name;
  std::string main_class;
  std::vector<std::string> jars;

  [[nodiscard]] bool is_installed() const;
  // Compiles it into a jar in the folder, and returns java's arguments.
  [[nodiscard]] Arguments build(const TempDir& folder, const OwnAddress& address) const;
};

std::vector<Server> workload_servers();

// Returns whether the process has a TCP connection open, which would be in the way of a checkpoint.
bool has_tcp_connection(pid_t pid);

}  // namespace zygote::testing
