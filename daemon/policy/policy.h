#pragma once

// Decides who may ask for what. docs/security.md gives the rules in words.

#include <functional>
#include <string>
#include <vector>

#include "base/process/settings.h"
#include "daemon/policy/peer.h"
#include "daemon/policy/request_error.h"
#include "protocol/messages.h"

namespace zygote {

// An entry of the configuration's "allow" list.
struct Grant {
  std::vector<IdRange> users;  // the grant admits these users, and the members of `groups`
  std::vector<uint32_t> groups;
  std::vector<IdRange> run_as;                      // uids and gids that they may ask for, besides their own
  std::optional<std::vector<std::string>> classes;  // "a.b.Main" or "a.b.*"; if unset, any program
  uint64_t capabilities = 0;
  bool namespaces = false;
  bool confined = false;    // admits them from inside a sandbox or container too
  bool checkpoint = false;  // lets them have apps from a checkpoint, which holds its app's secrets
  bool operator==(const Grant&) const = default;
};

// What one admitted peer may do. Refusals are Denied exceptions.
class Rights {
 public:
  using LimitsReader = std::function<ProcessLimits(pid_t)>;

  // The first grant that matches applies. Root and the daemon's owner need none, unless they are confined.
  Rights(Peer peer, const Peer& daemon, const std::vector<Grant>& grants,
         const LimitsReader& limits_of = read_process_limits);

  [[nodiscard]] const Peer& peer() const { return peer_; }
  [[nodiscard]] bool is_administrator() const { return is_administrator_; }
  void require_administrator(std::string_view action) const;
  [[nodiscard]] bool may_see_app_of(uint32_t requester) const { return is_administrator_ || requester == peer_.uid; }

  // Whether the grant that admitted the peer is still among these.
  [[nodiscard]] bool still_holds(const std::vector<Grant>& grants) const;

  // Checks the request, and fills in the settings that the peer left out. This may look up an account.
  void authorize(SpawnRequest& request) const;

  // A peer that may run only some classes must get no other way to bring code, such as a debugger or its own folder.
  [[nodiscard]] bool may_run_any_code() const { return !grant_.classes; }
  [[nodiscard]] bool may_use_checkpoint() const { return is_administrator_ || grant_.checkpoint; }

 private:
  void authorize_program(SpawnRequest& request) const;
  void authorize_identity(Specialization& wanted) const;
  void authorize_privileges(Specialization& wanted) const;

  Peer peer_;
  Grant grant_;
  ProcessLimits peer_limits_;  // read at once, because the kernel may reuse the peer's pid
  ProcessLimits daemon_limits_;
  bool is_administrator_ = false;
  bool equals_daemon_ = false;  // the peer already has every privilege that the daemon has
  bool passes_on_no_new_privileges_;
};

}  // namespace zygote
