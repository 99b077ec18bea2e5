#include "daemon/server/server.h"

#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "base/unix_socket.h"

namespace zygote {
namespace {

constexpr std::chrono::seconds kTimeForSignals{10};
constexpr std::chrono::seconds kTimeForShutdownHooks{5};

// The policy decides who is served. With no grants it would refuse all other users, so the socket's mode keeps them
// out.
mode_t socket_mode(const Config& config) { return config.allow.empty() ? 0600 : 0666; }

// A client that only checks whether the daemon listens may be gone before we can inspect it. That is no warning.
void log_refused_connection(int socket, const Error& error) {
  log::write(has_hung_up(socket) ? log::Level::kDebug : log::Level::kWarning,
             concat("refused a connection: ", error.what()));
}

}  // namespace

Server::Server(const ConfigSource& source)
    : keeper_(host_, source(),
              {.changed = [this] { on_template_changed(); },
               .failed = [this](const std::string& reason) { on_boot_failed(reason); }}),
      spawner_(host_, keeper_,
               {.app_ending =
                    [this] {
                      if (app_log_) app_log_->drain();
                    },
                .app_ended = [this] { exit_when_unused(); }}),
      reloader_(loop_, source, keeper_, notifier_) {
  log::set_level(keeper_.config().log_level);
  spawner_.enable_java_commands(loop_, host_.reaper());
  raise_descriptor_limit();  // Each attached app takes a descriptor, and each waiting request several.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);  // the log and the memory files may reach RLIMIT_FSIZE
  loop_.on_signals({SIGTERM, SIGINT}, [this](int /*signal*/) { stop(); });
  loop_.on_signals({SIGHUP},
                   [this](int /*signal*/) { reloader_.reload([](const std::optional<std::string>& /*logged*/) {}); });
  unblock_all_signals();
  listen();
}

void Server::listen() {
  const Config& config = keeper_.config();
  const auto listen_on = [&](const std::string& path, void (Server::*on_connection)(UniqueFd)) {
    if (!path.empty()) listeners_.emplace_back(loop_, path, socket_mode(config), std::bind_front(on_connection, this));
  };
  listen_on(config.socket, &Server::accept);
  listen_on(config.android_socket, &Server::accept_android);
  for (const std::string& path : config.more_sockets) listen_on(path, &Server::accept);
  for (const std::string& path : config.more_android_sockets) listen_on(path, &Server::accept_android);
  const std::string& first_socket = config.socket.empty() ? config.android_socket : config.socket;
  if (config.platform && !first_socket.starts_with('@')) open_app_log(first_socket + "_log");
}

// Without this socket, apps log to the journal or to their standard error.
void Server::open_app_log(const std::string& path) {
  try {
    app_log_.emplace(loop_, path, std::bind_front(&Spawner::name_of, &spawner_));
    spawner_.set_log_socket(app_log_->path());
  } catch (const Error& error) {
    log::warning(concat("apps cannot write to this log: ", error.what()));
  }
}

Server::~Server() {
  for (const auto& [key, session] : sessions_) session->leak_socket_if_awaiting_exit();
}

void Server::run() {
  if (keeper_.config().on_demand.value_or(false)) {
    begin_serving();
  } else {
    keeper_.start();
  }
  if (keeper_.config().system_server) start_system_server();
  loop_.run();
  if (fatal_error_) throw Error(*fatal_error_);
}

void Server::accept(UniqueFd connection) {
  std::optional<Admission::Client> client;
  try {
    client = admission_.admit(connection.get());
  } catch (const Error& error) {
    log_refused_connection(connection.get(), error);
    return Session::turn_away(connection.get(), error);
  }
  const Session::Handlers handlers{admission_, spawner_, reporter_, reloader_, [this] { stop(); }};
  const auto session = std::make_shared<Session>(loop_, handlers, std::move(connection), *std::move(client),
                                                 [this](Session* closed) { sessions_.erase(closed); });
  sessions_.emplace(session.get(), session);
  session->start();
}

void Server::accept_android(UniqueFd connection) {
  std::optional<Admission::Client> client;
  try {
    client = admission_.admit(connection.get());
  } catch (const Error& error) {
    return log_refused_connection(connection.get(), error);
  }
  const AndroidSession::Handlers handlers{admission_, spawner_, reloader_, keeper_};
  const auto session =
      std::make_shared<AndroidSession>(loop_, handlers, std::move(connection), *std::move(client),
                                       [this](AndroidSession* closed) { android_sessions_.erase(closed); });
  android_sessions_.emplace(session.get(), session);
  session->resume();
}

// The daemon ends with the system server, so that init restarts both.
void Server::start_system_server() {
  system_server_.emplace(loop_, keeper_.config(), std::bind_front(&Server::accept, this),
                         [this](const std::string& how) {
                           if (is_stopping()) return;
                           fatal_error_ = concat("the system server ", how);
                           stop();
                         });
}

void Server::begin_serving() {
  if (std::exchange(has_served_, true)) return;
  notifier_.ready();
  exit_when_unused();
}

void Server::on_template_changed() {
  if (keeper_.serving() != nullptr) begin_serving();
  for (Listener& listener : listeners_) listener.set_mode(socket_mode(keeper_.config()));
  spawner_.on_template_changed();
}

// A daemon that has served keeps trying, because the cause may be a jar that is half written. With a refusal file it
// exits instead, and whoever started it decides when to try again.
void Server::on_boot_failed(const std::string& reason) {
  const std::string& refusal_file = keeper_.config().refusal_file;
  if (has_served_ && refusal_file.empty()) {
    return log::write_lines(log::Level::kError, concat("cannot boot a template: ", reason));
  }
  fatal_error_ = reason;
  stop_listening();
  exit_when_unused();
  try {
    if (!refusal_file.empty()) replace_file(refusal_file, reason);
  } catch (const Error& error) {
    log::error(error.what());
  }
}

void Server::stop_listening() {
  listeners_.clear();
  spawner_.refuse_requests();
}

// Attached apps get some seconds for their shutdown hooks. Detached apps live on.
void Server::stop() {
  if (kill_timer_.is_running()) return;
  log::info("stopping");
  notifier_.stopping();
  stop_listening();
  spawner_.end_attached_apps(SIGTERM);
  kill_apps_after_hooks(loop_.now());
  exit_when_unused();
}

// An app gets SIGTERM only after a search for its subprocesses, which takes a while if there are many apps. The time
// for the hooks counts from the end of that.
void Server::kill_apps_after_hooks(Scheduler::TimePoint stop_began) {
  if (host_.is_sending_signals() && loop_.now() - stop_began < kTimeForSignals) {
    return kill_timer_.start(std::chrono::milliseconds(10), [this, stop_began] { kill_apps_after_hooks(stop_began); });
  }
  kill_timer_.start(kTimeForShutdownHooks, [this] {
    spawner_.end_attached_apps(SIGKILL);
    kill_timer_.start(std::chrono::seconds(1), [this] { loop_.stop(); });
  });
}

// Called whenever an app has ended.
void Server::exit_when_unused() {
  const std::chrono::seconds idle_timeout(keeper_.config().idle_timeout);
  if (is_stopping()) {
    if (!spawner_.has_waiting_callers()) loop_.stop();
  } else if (idle_timeout.count() > 0) {
    exit_timer_.start(idle_timeout, [this] {
      // A connected client may have probed the daemon, and is then about to send its request.
      if (spawner_.app_count() == 0 && !spawner_.is_building() && sessions_.empty() && android_sessions_.empty()) {
        stop();
      } else {
        exit_when_unused();
      }
    });
  }
}

}  // namespace zygote
