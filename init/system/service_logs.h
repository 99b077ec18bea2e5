#pragma once

#include <set>
#include <span>
#include <string>

#include "init/rc/script.h"

namespace zygote::init {

// The folder that holds the services' logs, which only init's user may read. A log is two files, of which each holds up
// to half of the service's `log_size`. No file stays open, so the folder may be mounted late or emptied at any time.
class ServiceLogs {
 public:
  explicit ServiceLogs(std::string folder) : folder_(std::move(folder)) {}

  // Returns the path of the newer file, or an empty string if the service has no log.
  [[nodiscard]] std::string path_of(const ServiceSpec& service) const;

  // If these cannot write, the lines are lost and init's own log says so once.
  void add_output(const ServiceSpec& service, std::span<const std::string> lines) { add(service, "| ", lines); }
  void add_event(const ServiceSpec& service, const std::string& event) { add(service, "init: ", {&event, 1}); }

 private:
  void add(const ServiceSpec& service, std::string_view mark, std::span<const std::string> lines);

  std::string folder_;
  std::set<std::string> failing_;  // the services whose last lines were lost
};

}  // namespace zygote::init
