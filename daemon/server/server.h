#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/event/event_loop.h"
#include "daemon/config/config.h"
#include "daemon/server/admission.h"
#include "daemon/server/android_session.h"
#include "daemon/server/app_log.h"
#include "daemon/server/listener.h"
#include "daemon/server/reloader.h"
#include "daemon/server/session.h"
#include "daemon/server/status_reporter.h"
#include "daemon/service/notifier.h"
#include "daemon/service/system_server.h"
#include "daemon/spawn/spawner.h"
#include "daemon/template/linux_template_host.h"
#include "daemon/template/template_keeper.h"

namespace zygote {

// The daemon. It owns the parts and connects them, and it decides when the process ends.
class Server {
 public:
  // Throws Error if the configuration is bad or the socket is taken.
  explicit Server(const ConfigSource& source);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Serves until the daemon is stopped or idle. Throws Error if the first template fails to boot.
  void run();

 private:
  void listen();
  void open_app_log(const std::string& path);
  void accept(UniqueFd connection);
  void accept_android(UniqueFd connection);
  void start_system_server();
  void begin_serving();
  void on_template_changed();
  void on_boot_failed(const std::string& reason);
  void stop();
  void stop_listening();
  void kill_apps_after_hooks(Scheduler::TimePoint stop_began);
  void exit_when_unused();
  [[nodiscard]] bool is_stopping() const { return listeners_.empty(); }

  EventLoop loop_;
  LinuxTemplateHost host_{loop_};
  TemplateKeeper keeper_;
  // The spawner's pending apps hold charges against admission's quotas, so admission must be destroyed later.
  Admission admission_{loop_, keeper_, spawner_};
  Spawner spawner_;
  std::optional<AppLog> app_log_;
  Notifier notifier_{loop_};
  Reloader reloader_;
  StatusReporter reporter_{loop_, keeper_, spawner_, reloader_};
  std::map<Session*, std::shared_ptr<Session>> sessions_;
  std::map<AndroidSession*, std::shared_ptr<AndroidSession>> android_sessions_;
  std::list<Listener> listeners_;
  Timer exit_timer_{loop_};
  Timer kill_timer_{loop_};
  std::optional<SystemServer> system_server_;
  bool has_served_ = false;
  std::optional<std::string> fatal_error_;
};

}  // namespace zygote
