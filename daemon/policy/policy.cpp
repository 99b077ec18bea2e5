#include "daemon/policy/policy.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <iterator>

#include "base/process/accounts.h"
#include "base/text.h"

namespace zygote {
namespace {

bool is_in_group(const Peer& peer, uint32_t group) {
  return peer.gid == group || std::ranges::binary_search(peer.groups, group);
}

bool is_among(const std::vector<IdRange>& ranges, uint32_t id) {
  return std::ranges::any_of(ranges, [id](const IdRange& range) { return range.contains(id); });
}

bool admits(const Grant& grant, const Peer& peer) {
  const bool is_named = is_among(grant.users, peer.uid) ||
                        std::ranges::any_of(grant.groups, [&](uint32_t group) { return is_in_group(peer, group); });
  return is_named && (grant.confined || peer.confinement.empty());
}

[[noreturn]] void deny_above_own(std::string_view what) {
  throw Denied(concat("you may not ask for ", what, " than your own"));
}

void bound_limits(Specialization& wanted, const ProcessLimits& peer, const ProcessLimits& daemon) {
  std::vector<ResourceLimit> limits = peer.limits;
  for (ResourceLimit& limit : limits) {
    limit.hard = std::min(limit.hard, daemon.limits.at(static_cast<size_t>(limit.resource)).hard);
    // A JVM raises its soft limit on descriptors when it starts.
    limit.soft = limit.resource == RLIMIT_NOFILE ? limit.hard : std::min(limit.soft, limit.hard);
  }
  for (const ResourceLimit& limit : wanted.limits) {
    const auto index = static_cast<size_t>(limit.resource);
    if (index >= limits.size()) throw Error(concat("no resource has the number ", limit.resource));
    if (limit.hard > peer.limits[index].hard)
      deny_above_own(concat("a higher ", resource_name(limit.resource), " limit"));
    limits[index] = limit;
  }
  wanted.limits = std::move(limits);
}

// For a setting such as the nice value, a lower number is a privilege. The app gets no lower number than the peer has.
void bound_below(std::optional<int>& wanted, int peer, int daemon, std::string_view what) {
  if (wanted && *wanted < peer) deny_above_own(what);
  if (!wanted) wanted = std::max(peer, daemon);
}

void bound_schedulers(Specialization& wanted, const ProcessLimits& peer) {
  const bool is_modest = peer.scheduler == SCHED_IDLE || peer.scheduler == SCHED_BATCH;
  const int scheduler = wanted.scheduler.value_or(is_modest ? peer.scheduler : SCHED_OTHER);
  const bool is_ordinary = scheduler == SCHED_OTHER || scheduler == SCHED_BATCH;
  if (scheduler != SCHED_IDLE && (!is_ordinary || peer.scheduler == SCHED_IDLE)) deny_above_own("a better scheduler");
  wanted.scheduler = scheduler;

  // Any process may choose any I/O priority but a real-time one. Class 0 follows the nice value, and has no levels.
  constexpr int kRealTime = 1;
  if (wanted.io_priority && *wanted.io_priority >> kIoClassShift == kRealTime) deny_above_own("a higher I/O priority");
  if (!wanted.io_priority) wanted.io_priority = peer.io_priority >> kIoClassShift > kRealTime ? peer.io_priority : 0;
}

void bound_affinity(Specialization& wanted, const ProcessLimits& peer, const ProcessLimits& daemon) {
  const auto is_peers = [&](uint32_t cpu) { return std::ranges::binary_search(peer.cpus, cpu); };
  if (!std::ranges::all_of(wanted.cpus, is_peers)) deny_above_own("other CPUs");
  if (wanted.cpus.empty()) std::ranges::copy_if(daemon.cpus, std::back_inserter(wanted.cpus), is_peers);
  if (wanted.cpus.empty()) wanted.cpus = peer.cpus;
}

}  // namespace

Rights::Rights(Peer peer, const Peer& daemon, const std::vector<Grant>& grants, const LimitsReader& limits_of)
    : peer_(std::move(peer)), passes_on_no_new_privileges_(peer_.no_new_privileges && !daemon.no_new_privileges) {
  is_administrator_ = (peer_.uid == 0 || peer_.uid == daemon.uid) && peer_.confinement.empty();
  equals_daemon_ = is_administrator_ && (daemon.capabilities & ~peer_.capabilities) == 0;
  if (equals_daemon_) return;
  const auto grant = std::ranges::find_if(grants, [&](const Grant& candidate) { return admits(candidate, peer_); });
  if (grant != grants.end()) {
    grant_ = *grant;
  } else if (!peer_.confinement.empty()) {
    throw Denied(concat("uid ", peer_.uid, " may not use this daemon from ", peer_.confinement));
  } else if (!is_administrator_) {
    throw Denied(concat("uid ", peer_.uid, " may not use this daemon"));
  }
  peer_limits_ = limits_of(peer_.pid);
  daemon_limits_ = limits_of(daemon.pid);
}

void Rights::require_administrator(std::string_view action) const {
  if (!is_administrator_) throw Denied(concat("only root and the daemon's owner may ", action));
}

bool Rights::still_holds(const std::vector<Grant>& grants) const {
  return grant_ == Grant{} || std::ranges::find(grants, grant_) != grants.end();
}

void Rights::authorize(SpawnRequest& request) const {
  Specialization& wanted = request.specialization;
  if (!request.java.empty()) require_administrator("run a java command");
  wanted.no_new_privileges |= passes_on_no_new_privileges_;
  if (equals_daemon_) {
    apply_account(wanted);
    return;
  }
  authorize_program(request);
  authorize_identity(wanted);
  authorize_privileges(wanted);

  const ProcessLimits& peer = peer_limits_;
  const ProcessLimits& daemon = daemon_limits_;
  bound_limits(wanted, peer, daemon);
  bound_below(wanted.nice, peer.nice, daemon.nice, "a lower nice value");
  bound_below(wanted.oom_score_adjust, peer.oom_score_adjust, daemon.oom_score_adjust, "a lower OOM score");
  bound_schedulers(wanted, peer);
  bound_affinity(wanted, peer, daemon);
}

void Rights::authorize_program(SpawnRequest& request) const {
  if (!grant_.classes) return;
  const Program& program = request.program;
  const auto matches = [&](const std::string& pattern) { return matches_pattern(pattern, program.target); };
  if (program.mode != LaunchMode::kClass || std::ranges::none_of(*grant_.classes, matches)) {
    throw Denied(concat("you may not run ", printable(program.target)));
  }
  // Each of these could put the peer's own code under a permitted name, in the app or in a program that it starts.
  if (program != Program{.target = program.target, .arguments = program.arguments}) {
    throw Denied("you may not add to the class path or set properties");
  }
  request.environment.clear();
}

void Rights::authorize_identity(Specialization& wanted) const {
  const auto is_granted = [this](uint32_t id) { return is_among(grant_.run_as, id); };
  if (!wanted.user.empty() || wanted.uid.value_or(peer_.uid) != peer_.uid) apply_account(wanted);
  const uint32_t uid = wanted.uid.value_or(peer_.uid);
  const uint32_t gid = wanted.gid.value_or(peer_.gid);
  std::vector<uint32_t> groups = wanted.groups.value_or(uid == peer_.uid ? peer_.groups : std::vector<uint32_t>{});

  if (uid != peer_.uid && !is_granted(uid)) throw Denied(concat("you may not run as uid ", uid));
  const auto check_group = [&](uint32_t id) {
    if (!is_in_group(peer_, id) && !is_granted(id)) throw Denied(concat("you may not run with group ", id));
  };
  check_group(gid);
  std::ranges::for_each(groups, check_group);
  // A file's mode or ACL can shut a group out, so shedding one is a privilege too.
  const auto is_kept = [&](uint32_t id) { return id == gid || std::ranges::find(groups, id) != groups.end(); };
  if (uid == peer_.uid && !(is_kept(peer_.gid) && std::ranges::all_of(peer_.groups, is_kept))) {
    throw Denied("you may not leave your groups");
  }
  wanted.uid = uid;
  wanted.gid = gid;
  wanted.groups = std::move(groups);
}

void Rights::authorize_privileges(Specialization& wanted) const {
  const uint64_t capabilities = wanted.capabilities.value_or(wanted.ambient_capabilities.value_or(0));
  if ((capabilities & ~grant_.capabilities) != 0) throw Denied("you may not ask for these capabilities");
  wanted.capabilities = capabilities;
  // Root regains its whole bounding set at exec().
  const uint64_t ceiling = wanted.uid == 0U ? capabilities : peer_.bounding_capabilities | capabilities;
  wanted.bounding_capabilities = wanted.bounding_capabilities.value_or(ceiling) & ceiling;

  if (wanted.needs_mount_namespace() || wanted.new_network_namespace || wanted.new_ipc_namespace) {
    if (!grant_.namespaces) throw Denied("you may not ask for namespaces");
    wanted.no_new_privileges = true;  // a set-uid program would trust an /etc that the peer had replaced
  }
}

}  // namespace zygote
