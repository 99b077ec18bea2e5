#include "cli/zygotectl/init_commands.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zygotectl/log_files.h"
#include "cli/zygotectl/service_reports.h"
#include "protocol/client/properties/property_client.h"

namespace zygote {
namespace {

// This is how long a service may take to end after its time for SIGTERM is over.
constexpr std::chrono::seconds kKillTimeout{30};

ServiceReport report_of(const PropertyClient& init, const std::string& name) {
  const std::vector<ServiceReport> services = init.reports();
  const auto found = std::ranges::find(services, name, &ServiceReport::name);
  if (found == services.end()) throw Error(concat("there is no service \"", name, '"'));
  return *found;
}

void await_stopped(const PropertyClient& init, const ServiceReport& service) {
  const auto timeout = std::chrono::milliseconds(service.stop_timeout_ms) + kKillTimeout;
  if (service.state == "stopping" && !init.wait("init.svc." + service.name, "stopped", timeout)) {
    throw Error(concat("service ", service.name, " has not stopped"));
  }
}

// Without --socket-dir, this uses the init whose socket is in the same folder as the daemon's, or else the default
// init.
PropertyClient find_init(const ClientOptions& options) {
  if (!options.socket_directory.empty()) {
    return PropertyClient(concat(options.socket_directory, '/', property_wire::kSocketName));
  }
  const std::string daemon_socket = options.socket();
  const std::string sibling = concat(parent_folder(daemon_socket), '/', property_wire::kSocketName);
  return !daemon_socket.empty() && ::access(sibling.c_str(), F_OK) == 0 ? PropertyClient(sibling) : PropertyClient();
}

}  // namespace

void getprop(const ClientOptions& options, const std::vector<std::string>& operands) {
  const PropertyClient init = find_init(options);
  if (!operands.empty()) {
    const std::string value = init.get(operands[0]);
    const std::string& shown = value.empty() && operands.size() == 2 ? operands[1] : value;
    return write_all(STDOUT_FILENO, concat(::isatty(STDOUT_FILENO) == 1 ? printable(shown) : shown, '\n'));
  }
  std::string text;
  for (const auto& [name, value] : init.list()) text += concat('[', name, "]: [", printable(value), "]\n");
  write_all(STDOUT_FILENO, text);
}

void setprop(const ClientOptions& options, const std::vector<std::string>& operands) {
  find_init(options).set(operands[0], operands[1]);
}

void control_service(const ClientOptions& options, const std::vector<std::string>& operands) {
  const PropertyClient init = find_init(options);
  const std::string verb = operands.empty() ? "list" : operands[0];
  if (operands.size() < 2 && (verb == "list" || verb == "status")) {
    return write_all(STDOUT_FILENO, service_table(init.reports()));
  }
  if (operands.size() != 2 ||
      (verb != "start" && verb != "stop" && verb != "restart" && verb != "status" && verb != "wait")) {
    throw Error("service takes list, or start, stop, restart, status or wait and a name");
  }
  const std::string& name = operands[1];
  if (verb == "status") return write_all(STDOUT_FILENO, concat(report_of(init, name).state, '\n'));
  if (verb == "wait") return static_cast<void>(init.wait("init.svc." + report_of(init, name).name, "running"));

  init.set(concat("ctl.", verb), name);
  if (verb == "stop") await_stopped(init, report_of(init, name));
}

void print_log(const ClientOptions& options, const std::vector<std::string>& operands) {
  const PropertyClient init = find_init(options);
  const ServiceReport service = report_of(init, operands[0]);
  if (service.log.empty()) throw Error(concat("service ", service.name, " has no log: it has console or log_size 0"));
  LogFiles files(service.log, init.user());
  if (options.follow) files.follow(STDOUT_FILENO);
  files.copy_new_lines(STDOUT_FILENO);
}

void print_metrics(const ClientOptions& options, const std::vector<std::string>& /*operands*/) {
  write_all(STDOUT_FILENO, service_metrics(find_init(options).reports()));
}

}  // namespace zygote
