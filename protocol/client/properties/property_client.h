#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/init/property_wire.h"
#include "protocol/init/service_report.h"

namespace zygote {

struct ServiceStatus {
  std::string name;
  std::string state;  // "waiting", "starting", "running", "stopping", "stopped" or "restarting"
  int pid = 0;        // the app's own, or 0
};

// Reads and writes zygote-init's properties. Each call makes its own connection and blocks, so a client holds no
// descriptor across a fork and may be shared by threads.
//
// Calls throw SystemError when init cannot be reached, and Error with init's reason when it refuses.
class PropertyClient {
 public:
  explicit PropertyClient(std::string socket_path = property_wire::find_socket());

  // As on Android, a property that was never set is empty.
  [[nodiscard]] std::string get(const std::string& name) const;
  void set(const std::string& name, const std::string& value) const;
  [[nodiscard]] std::map<std::string, std::string> list() const;
  // The list includes services that have never started, and so have no init.svc property.
  [[nodiscard]] std::vector<ServiceStatus> services() const;
  // Says more about the same services.
  [[nodiscard]] std::vector<ServiceReport> reports() const;
  // Asks the kernel which user init runs as.
  [[nodiscard]] uid_t user() const;

  // Blocks until the property has the value. The value "*" matches anything but an empty string. Returns false if the
  // timeout expires first.
  [[nodiscard]] bool wait(const std::string& name, const std::string& value,
                          std::optional<std::chrono::milliseconds> timeout = std::nullopt) const;

 private:
  std::string socket_path_;
};

}  // namespace zygote
