#include "init/system/service_monitor.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "init/rc/values.h"
#include "init/system/listening_ports.h"
#include "init/system/socket_directory.h"

namespace zygote::init {
namespace {

constexpr std::chrono::microseconds kFirstPortInterval = std::chrono::milliseconds(10);
constexpr std::chrono::microseconds kLongestPortInterval = std::chrono::seconds(1);

}  // namespace

ServiceMonitor::ServiceMonitor(EventLoop& loop, ServiceLogs& logs, const std::string& socket_directory,
                               ServiceSpec service)
    : logs_(logs), service_(std::move(service)), port_timer_(loop) {
  if (service_.has_log()) {
    output_.emplace(loop, [this](const Words& lines) { take_lines(lines); });
  }
  if (!service_.ready) return;
  switch (service_.ready->sign) {
    case ReadySpec::Sign::kNotify:
      // The name of a socket in an rc file cannot begin with a dot.
      notify_socket_ = bind_init_socket(
          socket_directory,
          {.name = ".notify." + service_.name, .type = SOCK_DGRAM, .mode = 0600, .user = service_.user});
      notify_watch_.emplace(loop, notify_socket_->get()).on_readable([this] { take_notification(); });
      break;
    case ReadySpec::Sign::kOutput:
      awaited_output_ = service_.ready->argument;
      break;
    case ReadySpec::Sign::kPort:
      awaited_port_ = parse_port(service_.ready->argument);
      break;
  }
}

void ServiceMonitor::on_app_started(pid_t app) {
  if (awaited_port_ != 0) poll_port(app, kFirstPortInterval);
}

void ServiceMonitor::finish() {
  if (output_) output_->drain();
}

void ServiceMonitor::take_lines(const Words& lines) {
  logs_.add_output(service_, lines);
  const auto is_sign = [this](const std::string& line) { return line.find(awaited_output_) != std::string::npos; };
  if (on_ready_ && !awaited_output_.empty() && std::ranges::any_of(lines, is_sign)) report_ready();
}

// The kernel closes any descriptors that come with the message, which is the answer that sd_notify_barrier() awaits.
void ServiceMonitor::take_notification() {
  std::array<char, 4096> message{};
  const ssize_t size = ::recv(notify_socket_->get(), message.data(), message.size(), MSG_DONTWAIT);
  if (size <= 0) return;
  const Words assignments = split({message.data(), static_cast<size_t>(size)}, '\n');
  if (std::ranges::count(assignments, "READY=1") != 0) report_ready();
}

// The interval grows by a sixteenth each time, so init's delay stays a small part of the time that the service took.
void ServiceMonitor::poll_port(pid_t app, std::chrono::microseconds interval) {
  port_timer_.start(interval, [this, app, interval] {
    if (session_listens_on(app, awaited_port_)) return report_ready();
    poll_port(app, std::min(interval + interval / 16, kLongestPortInterval));
  });
}

void ServiceMonitor::report_ready() {
  if (const Callback callback = std::exchange(on_ready_, nullptr)) callback();
}

}  // namespace zygote::init
