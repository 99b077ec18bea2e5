#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/event/event_loop.h"
#include "base/event/socket_file.h"
#include "init/rc/script.h"
#include "init/system/output_pipe.h"
#include "init/system/service_logs.h"

namespace zygote::init {

// Follows one run of a service. It copies the output to the service's log, and watches for the sign that the option
// `ready` names.
class ServiceMonitor {
 public:
  // Throws Error.
  ServiceMonitor(EventLoop& loop, ServiceLogs& logs, const std::string& socket_directory, ServiceSpec service);

  // The result is empty if the service's output does not go to its log.
  UniqueFd take_output() { return output_ ? output_->take_write_end() : UniqueFd(); }
  // Returns the path for the variable NOTIFY_SOCKET, or an empty string.
  [[nodiscard]] std::string notify_socket() const { return notify_socket_ ? notify_socket_->path() : ""; }

  // The callback is called at most once, from the event loop or from finish().
  void on_ready(Callback callback) { on_ready_ = std::move(callback); }
  void on_app_started(pid_t app);
  // Takes in what the service wrote before it ended.
  void finish();

 private:
  void take_lines(const Words& lines);
  void take_notification();
  void poll_port(pid_t app, std::chrono::microseconds interval);
  void report_ready();

  ServiceLogs& logs_;
  ServiceSpec service_;
  Callback on_ready_;
  std::optional<OutputPipe> output_;
  std::string awaited_output_;
  std::unique_ptr<SocketFile> notify_socket_;
  std::optional<Watch> notify_watch_;
  uint16_t awaited_port_ = 0;
  Timer port_timer_;
};

}  // namespace zygote::init
