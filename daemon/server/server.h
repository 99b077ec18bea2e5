#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "daemon/base/event_loop.h"
#include "daemon/base/reaper.h"
#include "daemon/config.h"
#include "daemon/server/listener.h"
#include "daemon/spawn/spawner.h"
#include "daemon/template/template_keeper.h"

namespace zygote {

class Session;

// The daemon: its parts, and when it begins and ends.
class Server {
 public:
  // Throws Error if the configuration is bad or the socket taken.
  explicit Server(ConfigSource source);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Until it is stopped or idle. Throws Error if the first template fails to boot.
  void run();

  // Ends attached apps, with some seconds for their shutdown hooks. Detached ones live on.
  void stop();
  void reload(const TemplateKeeper::BootResult& result);
  void forget(Session& session);

  [[nodiscard]] StatusReply status() const;
  [[nodiscard]] bool is_stopping() const { return !listener_; }
  [[nodiscard]] EventLoop& loop() { return loop_; }
  [[nodiscard]] TemplateKeeper& keeper() { return keeper_; }
  [[nodiscard]] Spawner& spawner() { return spawner_; }

 private:
  void accept(UniqueFd connection);
  void on_template_changed();
  void on_boot_failed(const std::string& reason);
  void exit_when_unused();

  ConfigSource source_;
  EventLoop loop_;
  Reaper reaper_{loop_};
  TemplateKeeper keeper_;
  Spawner spawner_;
  std::map<Session*, std::shared_ptr<Session>> sessions_;
  std::optional<Listener> listener_;
  Timer exit_timer_{loop_};
  Timer kill_timer_{loop_};
  bool has_served_ = false;
  std::optional<std::string> fatal_error_;
};

}  // namespace zygote
