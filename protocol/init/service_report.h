#pragma once

// This is what init tells a client about a service, in its reply to the request `report`.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace zygote {

struct ServiceReport {
  std::string name;
  std::string state;          // as in the property init.svc.NAME
  std::string health;         // "starting", "ready", "failing", or "off" for a service that nobody wants to run
  std::string detail;         // what the service waits for, or how it last failed
  uint64_t pid = 0;           // the app's own, or 0
  std::string pid_namespace;  // the target of init's /proc/self/ns/pid, which says where `pid` is valid
  uint64_t uptime_ms = 0;
  uint64_t restarts = 0;
  uint64_t failures = 0;
  uint64_t stop_timeout_ms = 0;
  std::string log;  // the path of the newer log file, or empty if the service has no log
};

// Returns the path to which a full log file is renamed.
inline std::string older_log(const std::string& log) { return log + ".1"; }

// Each field is KEY=VALUE, and the key "name" begins a service. A reader skips keys that it does not know.
std::vector<std::string> encode_reports(std::span<const ServiceReport> reports);
std::vector<ServiceReport> decode_reports(std::span<const std::string> fields);

}  // namespace zygote
