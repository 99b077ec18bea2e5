#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/event/event_loop.h"
#include "daemon/server/admission.h"
#include "daemon/server/reloader.h"
#include "daemon/server/status_reporter.h"
#include "daemon/spawn/spawner.h"
#include "protocol/frame.h"
#include "protocol/messages.h"

namespace zygote {

// One client's connection, in our own protocol.
class Session : public std::enable_shared_from_this<Session> {
 public:
  // The parts of the daemon that serve its requests.
  struct Handlers {
    Admission& admission;
    Spawner& spawner;
    StatusReporter& reporter;
    Reloader& reloader;
    Callback stop_daemon;
  };

  // `on_closed` may drop the owner's pointer to the session.
  Session(EventLoop& loop, Handlers handlers, UniqueFd socket, Admission::Client client,
          std::function<void(Session*)> on_closed);

  // Says why a connection gets no session.
  static void turn_away(int socket, const Error& cause);

  void start();
  // A client that asked the daemon to stop waits for end-of-file. This keeps its connection open until the process
  // ends.
  void leak_socket_if_awaiting_exit();

 private:
  void read_request();
  void handle(SpawnRequest request, std::vector<UniqueFd> descriptors);
  void handle(const ProbeRequest& request);
  void handle(const SignalRequest& request);
  void handle(const ProceedRequest& request);
  void handle(const KillRequest& request);
  void handle(const StatusRequest& request);
  void handle(const PsRequest& request);
  void handle(const EventsRequest& request);
  void handle(const ReloadRequest& request);
  void handle(const StopRequest& request);
  void read_requests();
  void pause_until(PendingCall call);
  void send_report(const Reply& report);
  [[nodiscard]] Spawner::Visibility visibility() const;

  void send(const Reply& reply);
  void flush();
  void close();

  Handlers handlers_;
  std::function<void(Session*)> on_closed_;
  UniqueFd socket_;
  Watch watch_;
  Admission::Client client_;
  Quota::Charge charge_;  // for the request that is being read
  std::shared_ptr<Spawner::Subscriber> subscription_;
  FrameReader reader_;
  FrameWriter writer_;
  bool is_busy_ = false;  // a reply is outstanding
  bool awaits_exit_ = false;
  bool is_closed_ = false;
  std::optional<FreshProbe> last_probe_;
  std::shared_ptr<Callback> answer_probe_;
  PendingCall slow_request_;
  std::optional<Spawner::AppId> app_;
};

}  // namespace zygote
