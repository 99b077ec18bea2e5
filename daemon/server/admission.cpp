#include "daemon/server/admission.h"

#include <algorithm>

#include "base/process/accounts.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr size_t kMaxUnservedMebibytes = 128;
constexpr size_t kBytesPerDescriptor = size_t{16} << 10;

}  // namespace

Admission::Client Admission::admit(int socket) {
  const Config& config = keeper_.config();
  if (connections_.total() >= config.max_connections) {
    throw RequestError(ErrorCode::kLimit,
                       concat("the daemon has ", config.max_connections, " connections (max_connections)"));
  }
  Peer peer = inspector_.inspect(socket);
  if (peer.confinement.empty() && spawner_.contains(peer.pid)) peer.confinement = "an app with a timeout or a cgroup";
  Rights rights(std::move(peer), inspector_.self(), config.allow);

  Quota& own = users_[rights.peer().uid].connections;
  if (!rights.is_administrator() && own.total() >= config.max_per_user) {
    throw RequestError(ErrorCode::kLimit, concat("you have ", config.max_per_user, " connections (max_per_user)"));
  }
  return {std::move(rights), {connections_, 1}, {own, 1}};
}

Quota::Charge Admission::charge(const Client& client, const Frame& unserved, bool is_whole) {
  // Once decoded, each item of a list is a string, however short its text.
  const auto items = is_whole ? static_cast<size_t>(std::ranges::count(unserved.payload, ',')) : 0;
  const size_t bytes =
      unserved.payload.size() + items * sizeof(std::string) + unserved.descriptors.size() * kBytesPerDescriptor;
  Quota& held = users_[client.rights.peer().uid].request_bytes;
  if (held.total() + bytes > kMaxUnservedMebibytes << 20) {
    throw RequestError(ErrorCode::kLimit, concat("your unserved requests hold over ", kMaxUnservedMebibytes, " MiB"));
  }
  return {held, bytes};
}

PendingCall Admission::spawn(const Client& client, AdmittedRequest request, std::function<void(SpawnResult)> then) {
  const Rights& rights = client.rights;
  if (!needs_account(request.request.specialization)) {
    then(try_spawn(rights, std::move(request), std::bind_front(&Rights::authorize, &rights)));
    return nullptr;
  }
  auto authorize = [rights, wanted = std::move(request.request)]() mutable {
    rights.authorize(wanted);
    return std::move(wanted);
  };
  const auto waiting = std::make_shared<AdmittedRequest>(std::move(request));
  return account_worker_.run<SpawnRequest>(
      std::move(authorize), [this, &rights, waiting, then = std::move(then)](std::future<SpawnRequest> authorized) {
        then(try_spawn(rights, std::move(*waiting), [&](SpawnRequest& wanted) { wanted = authorized.get(); }));
      });
}

// The grants and the user's apps may change during a look-up, so we check them afterwards.
Admission::SpawnResult Admission::try_spawn(const Rights& rights, AdmittedRequest admitted,
                                            const std::function<void(SpawnRequest&)>& authorize) {
  const Config& config = keeper_.config();
  try {
    if (!rights.still_holds(config.allow)) throw Denied("your grant has changed: connect again");
    admitted.requester = rights.peer().uid;
    if (!rights.is_administrator() && spawner_.apps_requested_by(admitted.requester) >= config.max_per_user) {
      throw RequestError(ErrorCode::kLimit, concat("you have ", config.max_per_user, " apps (max_per_user)"));
    }
    authorize(admitted.request);
    admitted.may_run_any_code = rights.may_run_any_code();
    admitted.may_use_checkpoint = rights.may_use_checkpoint();
    return spawner_.spawn(std::move(admitted));
  } catch (const Error& error) {
    return to_reply(error);
  }
}

}  // namespace zygote
