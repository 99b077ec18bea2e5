#pragma once

#include <memory>
#include <string>
#include <vector>

#include "daemon/spawn/admitted_request.h"
#include "daemon/spawn/planner.h"
#include "daemon/template/template.h"

namespace zygote {

// An app from when the spawner accepts its request until its child reports that it has started.
struct PendingApp {
  // Adds the heap flag to the descriptors if the request asks for one. Throws Error.
  PendingApp(AdmittedRequest request, Preparation prepared, Moment arrived);

  // Names the first way in which the request differs from what the program's code read in the template `source`.
  [[nodiscard]] std::optional<std::string> difference_from_source() const;

  // Gives the request to `child`, which is a fork of `source`. Throws Error.
  void assign_to_child(const std::string& log_socket, Child::Events events);

  AdmittedRequest admitted;
  Preparation preparation;
  Moment arrival;
  std::shared_ptr<Template> source;  // null while the request waits for a template
  std::unique_ptr<Child> child;      // null while the request is in the queue
  std::vector<SignalRequest> early_signals;
  bool needs_exact_template = false;
  unsigned attempts = 0;
  bool records = false;  // whether the app adds its classes to the profile
};

// The name that an app has in the log, in events and in `zygotectl ps`.
inline const std::string& app_name(const SpawnRequest& request) {
  return request.nice_name.empty() ? request.program.target : request.nice_name;
}

}  // namespace zygote
