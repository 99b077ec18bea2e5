#pragma once

#include <memory>
#include <optional>

#include "base/event/event_loop.h"
#include "daemon/server/admission.h"
#include "daemon/server/reloader.h"
#include "protocol/android/command.h"
#include "protocol/android/framing.h"

namespace zygote {

// One client's connection, in Android's protocol. That protocol cannot say why a request failed, so the log does.
class AndroidSession : public std::enable_shared_from_this<AndroidSession> {
 public:
  // The parts of the daemon that serve its requests.
  struct Handlers {
    Admission& admission;
    Spawner& spawner;
    Reloader& reloader;
    const TemplateKeeper& keeper;
  };

  // `on_closed` may drop the owner's pointer to the session.
  AndroidSession(EventLoop& loop, Handlers handlers, UniqueFd socket, Admission::Client client,
                 std::function<void(AndroidSession*)> on_closed);

  // Serves requests until one must wait for its answer.
  void resume();

 private:
  void receive();
  // These two return nothing if the answer comes later.
  std::optional<std::string> answer(const std::vector<std::string>& arguments);
  std::optional<std::string> execute(android::Command command);
  void spawn(android::Command command);
  std::function<void(const std::string&)> late_answer();
  bool send(const std::string& reply);
  void close();

  Handlers handlers_;
  std::function<void(AndroidSession*)> on_closed_;
  UniqueFd socket_;
  Watch watch_;
  Admission::Client client_;
  android::RequestReader reader_;
  Timer resumption_;
  PendingCall slow_request_;
};

}  // namespace zygote
