#include "daemon/server/android_session.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/files.h"
#include "base/log/log.h"
#include "base/text.h"
#include "daemon/server/child_zygote.h"

namespace zygote {
namespace {

#if defined(__x86_64__)
constexpr std::string_view kOwnAbi = "x86_64";
#elif defined(__aarch64__)
constexpr std::string_view kOwnAbi = "arm64-v8a";
#elif defined(__arm__)
constexpr std::string_view kOwnAbi = "armeabi-v7a";
#else
constexpr std::string_view kOwnAbi = "unknown";
#endif

std::string log_failure(std::string_view cause) {
  log::write_lines(log::Level::kWarning, concat("an Android request failed: ", cause));
  return android::spawn_reply(android::kFailedPid);
}

}  // namespace

AndroidSession::AndroidSession(EventLoop& loop, Handlers handlers, UniqueFd socket, Admission::Client client,
                               std::function<void(AndroidSession*)> on_closed)
    : handlers_(handlers),
      on_closed_(std::move(on_closed)),
      socket_(std::move(socket)),
      watch_(loop, socket_.get()),
      client_(std::move(client)),
      resumption_(loop) {}

void AndroidSession::receive() {
  std::array<char, 4096> buffer{};
  const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (size <= 0) return close();
  reader_.feed({buffer.data(), static_cast<size_t>(size)});
  resume();
}

void AndroidSession::resume() {
  watch_.stop_reading();
  try {
    while (const std::optional<std::vector<std::string>> arguments = reader_.next()) {
      const std::optional<std::string> reply = answer(*arguments);
      if (!reply || !send(*reply)) return;
    }
  } catch (const Error& error) {
    log::warning(concat("closing an Android connection: ", error.what()));
    return close();
  }
  watch_.on_readable([this] { shared_from_this()->receive(); });
}

std::optional<std::string> AndroidSession::answer(const std::vector<std::string>& arguments) {
  try {
    return execute(android::parse_command(arguments));
  } catch (const Error& error) {
    return log_failure(error.what());
  }
}

std::optional<std::string> AndroidSession::execute(android::Command command) {
  using Kind = android::Command::Kind;
  if (!command.ignored_options.empty()) log::info(concat("ignoring Android's ", join(command.ignored_options, " ")));
  switch (command.kind) {
    case Kind::kSpawn:
      spawn(std::move(command));
      return std::nullopt;
    case Kind::kQueryAbiList: {
      const std::string& given = handlers_.keeper.config().abi_list;
      return android::text_reply(given.empty() ? kOwnAbi : given);
    }
    case Kind::kGetPid:
      return android::text_reply(concat(::getpid()));
    case Kind::kPreloadDefault:
      if (!handlers_.reloader.has_put_off_preloading()) return android::integer_reply(1);
      handlers_.reloader.preload([reply = late_answer()](const std::optional<std::string>& failure) {
        reply(android::integer_reply(failure ? -1 : 0));
      });
      return std::nullopt;
    case Kind::kEnablePool:
    case Kind::kDisablePool:
      client_.rights.require_administrator("turn the pool on or off");
      handlers_.spawner.enable_pool(command.kind == Kind::kEnablePool);
      break;
    case Kind::kBootCompleted:
    case Kind::kAndroidOnly:
      break;
  }
  return android::integer_reply(0);
}

void AndroidSession::spawn(android::Command command) {
  const auto tell_caller = [reply = late_answer()](const Reply& result) {
    const auto* started = std::get_if<StartedReply>(&result);
    reply(started != nullptr ? android::spawn_reply(started->pid) : log_failure(std::get<ErrorReply>(result).message));
  };
  AdmittedRequest admitted{.request = std::move(command.spawn), .tell_caller = tell_caller};
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    admitted.descriptors.numbered[number] = open_file("/dev/null", O_RDWR);
  }
  if (command.child_zygote) make_child_zygote(admitted, *command.child_zygote, client_.rights, handlers_.keeper);
  slow_request_ =
      handlers_.admission.spawn(client_, std::move(admitted), [tell_caller](const Admission::SpawnResult& result) {
        if (const auto* error = std::get_if<ErrorReply>(&result)) tell_caller(*error);
      });
}

std::function<void(const std::string&)> AndroidSession::late_answer() {
  return [session = weak_from_this()](const std::string& reply) {
    const std::shared_ptr<AndroidSession> self = session.lock();
    // The next request waits until whatever is answering this one has finished its work.
    if (self && self->send(reply)) self->resumption_.start({}, [session] { session.lock()->resume(); });
  };
}

// A socket has room for hundreds of replies, so a client that lets it fill is not reading.
bool AndroidSession::send(const std::string& reply) {
  const bool is_sent = ::send(socket_.get(), reply.data(), reply.size(), MSG_NOSIGNAL) == std::ssize(reply);
  if (!is_sent) close();
  return is_sent;
}

void AndroidSession::close() { on_closed_(this); }

}  // namespace zygote
