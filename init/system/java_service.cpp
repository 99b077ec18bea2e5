#include "init/system/java_service.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>

#include <array>
#include <csignal>

#include "base/files.h"
#include "base/signal_mask.h"
#include "base/signal_queue.h"
#include "base/text.h"
#include "init/system/app_handle.h"
#include "init/system/java_check.h"
#include "init/system/start_notices.h"
#include "protocol/client/attach.h"

namespace zygote::init {
namespace {

// After asking for SIGKILL, the proxy waits only this long, so that a hung zygote cannot keep a service from stopping.
constexpr int kKillTimeoutMs = 5000;

void request_app(Connection& zygote, const ServiceSpec& service, const Specialization& specialization,
                 const Handover& handover, bool outlives_daemon) {
  SpawnRequest request{.environment = handover.environment,
                       .umask = kServiceUmask,
                       .nice_name = service.name,
                       .outlives_daemon = outlives_daemon,
                       .specialization = specialization};
  if (is_java_command(service)) {
    request.java = service.command;
  } else {
    request.program = {.target = service.command[0], .arguments = {service.command.begin() + 1, service.command.end()}};
  }
  const UniqueFd directory = open_file(".", O_PATH | O_DIRECTORY);
  BorrowedDescriptors descriptors{.directory = directory.get()};
  for (int number = 0; number < handover.descriptor_count; ++number) descriptors.numbered[number] = number;
  zygote.send_spawn(request, descriptors);
}

// Passes the signals that the proxy receives to `send`. Returns once `awaited` is readable.
void relay_signals(const SignalQueue& signals, int awaited, const std::function<void(int)>& send) {
  std::array<pollfd, 2> watched{{{awaited, POLLIN}, {signals.get(), POLLIN}}};
  for (int timeout = -1;;) {
    if (check(TEMP_FAILURE_RETRY(::poll(watched.data(), watched.size(), timeout)), "cannot wait") == 0) {
      throw Error("the zygote does not answer");
    }
    if (watched[0].revents != 0) return;
    const signalfd_siginfo received = signals.take();
    const bool is_kill = static_cast<int>(received.ssi_signo) == signal_for_proxy(SIGKILL);
    send(is_kill ? SIGKILL : static_cast<int>(received.ssi_signo));
    if (is_kill) timeout = kKillTimeoutMs;
  }
}

// The proxy signals such an app itself, so that no signal is lost with the zygote.
[[noreturn]] void follow_lasting_app(Connection& zygote, const SignalQueue& signals, const AppHandle& app) {
  // The app has no parent-death signal, so the proxy must kill it if init dies.
  ::prctl(PR_SET_PDEATHSIG, signal_for_proxy(SIGKILL));
  const auto send = std::bind_front(&AppHandle::signal, &app);
  try {
    zygote.send(ProceedRequest{});
    relay_signals(signals, zygote.socket(), send);
    exit_as(zygote.expect<ExitedReply>());
  } catch (const Error&) {
    relay_signals(signals, app.get(), send);
  }
  ::_exit(kClientFailureStatus);
}

}  // namespace

void run_proxy(const ServiceSpec& service, const Specialization& specialization, const ZygoteAddress& address,
               const Handover& handover) {
  ::prctl(PR_SET_NAME, concat("init:", service.name).c_str());
  // Until the app has started, a signal simply ends the proxy. That closes the connection, which cancels the request.
  Connection zygote = Connection::open(address.socket, address.user);
  AppHandle::ask_for_sender(zygote.socket());
  request_app(zygote, service, specialization, handover, address.init_adopts_its_apps);
  const pid_t sender = AppHandle::await_sender(zygote.socket());
  const SignalQueue signals(all_signals());
  const pid_t app = zygote.expect<StartedReply>().pid;
  const std::optional<AppHandle> handle = AppHandle::open(app, sender, !address.user);
  write_pid_files(service, app, handover);
  StartNotices::send_started(handover.start_notices, app, handle.has_value());
  // Until the ProceedRequest the app ends with its zygote, so it never runs on without init knowing of it.
  if (handle && address.init_adopts_its_apps) follow_lasting_app(zygote, signals, *handle);
  if (address.init_adopts_its_apps) zygote.send(ProceedRequest{});
  relay_signals(signals, zygote.socket(),
                [&](int signal) { zygote.send(SignalRequest{.signal = signal, .group = true}); });
  exit_as(zygote.expect<ExitedReply>());
}

int signal_for_proxy(int signal) { return signal == SIGKILL ? SIGRTMIN : signal; }

}  // namespace zygote::init
