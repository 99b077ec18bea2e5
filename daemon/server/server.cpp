#include "daemon/server/server.h"

#include <sys/resource.h>

#include <csignal>

#include "daemon/base/log.h"
#include "daemon/server/session.h"
#include "protocol/error.h"
#include "protocol/files.h"
#include "protocol/text.h"
#include "runtime/process/procfs.h"

namespace zygote {
namespace {

constexpr std::chrono::seconds kTimeForShutdownHooks{5};

// Each attached app takes a descriptor, and each waiting request several.
void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Server::Server(ConfigSource source)
    : source_(std::move(source)),
      keeper_(loop_, reaper_, source_(),
              {.changed = [this] { on_template_changed(); },
               .failed = [this](const std::string& reason) { on_boot_failed(reason); }}),
      spawner_(loop_, reaper_, keeper_, [this] { exit_when_unused(); }) {
  log::set_level(keeper_.config().log_level);
  raise_descriptor_limit();
  (void)std::signal(SIGPIPE, SIG_IGN);
  loop_.on_signals({SIGTERM, SIGINT}, [this](int /*signal*/) { stop(); });
  loop_.on_signals({SIGHUP}, [this](int /*signal*/) { reload([](const std::optional<std::string>& /*logged*/) {}); });
  sigset_t none{};
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  listener_.emplace(loop_, keeper_.config().socket, [this](UniqueFd connection) { accept(std::move(connection)); });
  if (keeper_.config().platform) spawner_.open_app_log(keeper_.config().socket + "_log");
}

Server::~Server() {
  for (const auto& [key, session] : sessions_) session->leak_socket_if_awaiting_exit();
}

void Server::run() {
  keeper_.start();
  loop_.run();
  if (fatal_error_) throw Error(*fatal_error_);
}

void Server::accept(UniqueFd connection) {
  const auto session = std::make_shared<Session>(*this, std::move(connection));
  sessions_.emplace(session.get(), session);
  session->start();
}

void Server::forget(Session& session) { sessions_.erase(&session); }

void Server::on_template_changed() {
  if (keeper_.serving() != nullptr && !std::exchange(has_served_, true)) exit_when_unused();
  spawner_.on_template_changed();
  for (const auto& [key, session] : std::map(sessions_)) session->on_template_changed();
}

// A daemon that has served keeps trying, since the cause may be a jar that is half written. One that zjava started
// leaves that to zjava.
void Server::on_boot_failed(const std::string& reason) {
  const std::string& refusal_file = keeper_.config().refusal_file;
  if (has_served_ && refusal_file.empty()) return log::error(concat("cannot boot a template: ", reason));
  fatal_error_ = reason;
  listener_.reset();
  exit_when_unused();
  if (!refusal_file.empty()) replace_file(refusal_file, reason);
}

void Server::stop() {
  if (kill_timer_.is_running()) return;
  log::info("stopping");
  listener_.reset();
  spawner_.signal_attached_apps(SIGTERM);
  spawner_.signal_attached_apps(SIGCONT);
  kill_timer_.start(kTimeForShutdownHooks, [this] {
    spawner_.signal_attached_apps(SIGKILL);
    kill_timer_.start(std::chrono::seconds(1), [this] { loop_.stop(); });
  });
  exit_when_unused();
}

// Called whenever an app has ended.
void Server::exit_when_unused() {
  const std::chrono::seconds idle_timeout(keeper_.config().idle_timeout);
  if (is_stopping()) {
    if (!spawner_.has_attached_apps()) loop_.stop();
  } else if (idle_timeout.count() > 0) {
    exit_timer_.start(idle_timeout, [this] {
      // A client that has been told that we are ready must find us so.
      spawner_.app_count() == 0 && sessions_.empty() ? stop() : exit_when_unused();
    });
  }
}

void Server::reload(const TemplateKeeper::BootResult& result) {
  log::info("reloading");
  std::optional<Config> config;
  try {
    config = source_();
    if (config->socket != keeper_.config().socket) throw Error("the socket can change only with a restart");
  } catch (const Error& error) {
    log::error(concat("keeping the old configuration: ", error.what()));
    return result(error.what());
  }
  keeper_.reload(*std::move(config), result);
}

StatusReply Server::status() const {
  const TemplateProcess* serving = keeper_.serving();
  StatusReply status{.pid = ::getpid(),
                     .state = keeper_.has_failed()                         ? "failed"
                              : keeper_.is_booting() || serving == nullptr ? "booting"
                                                                           : "ready",
                     .last_error = keeper_.last_error(),
                     .java_home = keeper_.config().java_home.value_or(""),
                     .class_path = keeper_.config().class_path,
                     .vm_options = keeper_.config().vm_options,
                     .template_boots = keeper_.boots(),
                     .spares = spawner_.spare_pids(),
                     .apps = spawner_.app_count(),
                     .hits = spawner_.hits(),
                     .memory_kb = memory_use(::getpid()).proportional_kb};
  if (serving != nullptr) {
    status.java_home = serving->design().spec.java_home;
    status.template_pid = serving->pid();
    status.preloaded_classes = serving->preloaded_classes();
    status.memory_kb += memory_use(serving->pid()).proportional_kb;
  }
  for (const pid_t spare : status.spares) status.memory_kb += memory_use(spare).proportional_kb;
  return status;
}

}  // namespace zygote
