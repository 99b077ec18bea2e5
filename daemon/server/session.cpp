#include "daemon/server/session.h"

#include <sys/socket.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/jdk/vm_options.h"
#include "base/text.h"
#include "protocol/codec.h"

namespace zygote {
namespace {

Reply ok_or_unavailable(const std::optional<std::string>& failure) {
  if (failure) return ErrorReply{ErrorCode::kUnavailable, *failure};
  return OkReply{};
}

void check_signal(int signal) {
  if (signal < 1 || signal >= NSIG) throw Error(concat("there is no signal ", signal));
}

void check_spawn_request(const SpawnRequest& request) {
  if (request.java.empty() && request.program.target.empty()) throw Error("\"target\" must name the class to run");
  if (!request.java.empty() && request.program != Program{})
    throw Error(R"("java" is a whole command, so it excludes "target" and the other fields of a program)");
  const auto has_nul = [](const std::string& word) { return word.find('\0') != std::string::npos; };
  if (std::ranges::any_of(request.java, has_nul)) throw Error(R"(a word of "java" has a NUL)");
  for (const std::string& property : request.program.properties) {
    const std::string name = property.substr(0, property.find('='));
    if (name.empty() || (is_jdk_property(name) && name != "jdk.module.path")) {
      throw Error(concat("the property \"", printable(name), "\" can be set only among the daemon's VM options"));
    }
  }
  std::ranges::for_each(request.ignored_signals, check_signal);
  if (request.timeout_ms == 0U || request.timeout_ms > kLongestTimeoutMs)
    throw Error("the timeout is not from 1 ms to 100 years");
  if (request.umask > 0777U) throw Error("the umask is above 0777");
}

}  // namespace

Session::Session(EventLoop& loop, Handlers handlers, UniqueFd socket, Admission::Client client,
                 std::function<void(Session*)> on_closed)
    : handlers_(std::move(handlers)),
      on_closed_(std::move(on_closed)),
      socket_(std::move(socket)),
      watch_(loop, socket_.get()),
      client_(std::move(client)) {}

void Session::turn_away(int socket, const Error& cause) {
  const std::string frame = with_length_header(encode(Reply(to_reply(cause))));
  ::send(socket, frame.data(), frame.size(), MSG_NOSIGNAL);
}

void Session::start() {
  read_requests();
  read_request();  // most clients have written by now
}

void Session::read_requests() {
  if (!is_closed_) watch_.on_readable([this] { shared_from_this()->read_request(); });
}

// Replies go out in the order of the requests. So while a worker serves one request, the next stays in the socket.
void Session::pause_until(PendingCall call) {
  if (!call) return;
  slow_request_ = std::move(call);
  watch_.stop_reading();
}

void Session::read_request() {
  std::optional<Frame> frame;
  Request request;
  try {
    frame = reader_.read(socket_.get());
    if (reader_.closed()) return close();
    charge_ = {};
    charge_ = handlers_.admission.charge(client_, frame ? *frame : reader_.partial(), frame.has_value());
    if (!frame) return;
    request = decode_request(frame->payload);
    if (is_busy_ && !std::holds_alternative<SignalRequest>(request) && !std::holds_alternative<ProceedRequest>(request))
      throw Error("the last request is still unanswered");
  } catch (const Error& error) {
    send(to_reply(error));
    return close();
  }
  try {
    std::visit(
        [&]<class Kind>(Kind& kind) {
          if constexpr (std::is_same_v<Kind, SpawnRequest>) {
            handle(std::move(kind), std::move(frame->descriptors));
          } else {
            handle(kind);
          }
        },
        request);
  } catch (const Error& error) {
    send(to_reply(error));
  }
  charge_ = {};
}

void Session::handle(SpawnRequest request, std::vector<UniqueFd> descriptors) {
  check_spawn_request(request);
  OwnedDescriptors unpacked = unpack_descriptors(request, std::move(descriptors), RequestSender::kClient);
  const auto tell_caller = [this, detach = request.detach](const Reply& reply) {
    if (detach || !std::holds_alternative<StartedReply>(reply)) {
      is_busy_ = false;
      app_.reset();
    }
    shared_from_this()->send(reply);
  };
  const auto on_result = [this](const Admission::SpawnResult& result) {
    if (std::exchange(slow_request_, nullptr)) read_requests();
    if (const auto* error = std::get_if<ErrorReply>(&result)) return shared_from_this()->send(*error);
    app_ = std::get<Spawner::AppId>(result);
    is_busy_ = true;
  };
  pause_until(handlers_.admission.spawn(client_,
                                        {.request = std::move(request),
                                         .descriptors = std::move(unpacked),
                                         .probe = std::exchange(last_probe_, std::nullopt),
                                         .charge = std::move(charge_),
                                         .tell_caller = tell_caller},
                                        on_result));
}

void Session::handle(const ProbeRequest& request) {
  last_probe_ = handlers_.spawner.probe();
  is_busy_ = true;
  answer_probe_ = std::make_shared<Callback>([this] {
    is_busy_ = false;
    shared_from_this()->send(ok_or_unavailable(handlers_.spawner.why_unavailable()));
  });
  if (request.wait) {
    handlers_.spawner.await_template(answer_probe_);
  } else {
    (*answer_probe_)();
  }
}

void Session::handle(const SignalRequest& request) {
  check_signal(request.signal);
  if (app_) handlers_.spawner.signal(*app_, request);
}

void Session::handle(const ProceedRequest& /*request*/) {
  if (app_) handlers_.spawner.proceed(*app_);
}

void Session::handle(const KillRequest& request) {
  check_signal(request.signal);
  if (handlers_.spawner.kill(request.pid, request.signal, visibility())) return send(OkReply{});
  send(ErrorReply{ErrorCode::kNotFound, concat("this daemon has no app with pid ", request.pid)});
}

void Session::handle(const StatusRequest& /*request*/) {
  pause_until(handlers_.reporter.status(std::bind_front(&Session::send_report, this)));
}

void Session::handle(const PsRequest& /*request*/) {
  pause_until(handlers_.reporter.list_apps(visibility(), std::bind_front(&Session::send_report, this)));
}

void Session::send_report(const Reply& report) {
  slow_request_.reset();
  read_requests();
  shared_from_this()->send(report);
}

Spawner::Visibility Session::visibility() const { return std::bind_front(&Rights::may_see_app_of, &client_.rights); }

void Session::handle(const EventsRequest& /*request*/) {
  is_busy_ = true;
  subscription_ = std::make_shared<Spawner::Subscriber>([this](uid_t requester, const EventReply& event) {
    if (client_.rights.may_see_app_of(requester)) shared_from_this()->send(event);
  });
  handlers_.spawner.subscribe(subscription_);
  send(OkReply{});
}

void Session::handle(const ReloadRequest& /*request*/) {
  client_.rights.require_administrator("reload");
  is_busy_ = true;
  handlers_.reloader.reload([session = weak_from_this()](const std::optional<std::string>& failure) {
    if (const std::shared_ptr<Session> self = session.lock()) {
      self->is_busy_ = false;
      self->send(ok_or_unavailable(failure));
    }
  });
}

void Session::handle(const StopRequest& /*request*/) {
  client_.rights.require_administrator("stop it");
  is_busy_ = awaits_exit_ = true;
  send(OkReply{});
  handlers_.stop_daemon();
}

void Session::leak_socket_if_awaiting_exit() {
  if (awaits_exit_) (void)socket_.release();
}

void Session::send(const Reply& reply) {
  constexpr size_t kMaxUnreadReplies = 16;
  constexpr size_t kMaxUnreadEvents = 1024;
  if (is_closed_) return;
  if (writer_.queued_frames() >= (subscription_ ? kMaxUnreadEvents : kMaxUnreadReplies)) return close();
  try {
    writer_.push({.payload = encode(reply)});
  } catch (const Error& error) {
    writer_.push({.payload = encode(Reply(ErrorReply{ErrorCode::kLimit, error.what()}))});
  }
  flush();
}

void Session::flush() {
  try {
    if (!writer_.flush(socket_.get())) watch_.once_writable([this] { shared_from_this()->flush(); });
  } catch (const SystemError&) {
    close();
  }
}

void Session::close() {
  if (std::exchange(is_closed_, true)) return;
  watch_.stop_reading();
  slow_request_.reset();
  if (app_) handlers_.spawner.abandon(*app_);
  on_closed_(this);
}

}  // namespace zygote
