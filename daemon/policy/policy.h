#pragma once

// Who may ask for what. docs/security.md gives the rules in words.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "daemon/policy/peer.h"
#include "protocol/error.h"
#include "protocol/messages.h"
#include "runtime/process/settings.h"

namespace zygote {

class Denied : public Error {
 public:
  using Error::Error;
};

// An entry of the configuration's "allow" list.
struct Grant {
  std::optional<IdRange> users;  // whom it admits; if both are set, both must match
  std::optional<uint32_t> group;
  std::vector<IdRange> run_as;       // uids and gids that they may ask for, besides their own
  std::vector<std::string> classes;  // "a.b.Main" or "a.b.*"; if empty, any program
  uint64_t capabilities = 0;
  bool namespaces = false;
  bool confined = false;  // admits them from inside a sandbox or container too
  bool operator==(const Grant&) const = default;
};

// What one admitted peer may do. Refusals are Denied exceptions.
class Rights {
 public:
  using AllowanceReader = std::function<Allowance(pid_t)>;

  // The first grant that matches applies. Root and the daemon's owner need none, unless they are confined.
  Rights(Peer peer, const Peer& daemon, const std::vector<Grant>& grants,
         const AllowanceReader& allowance_of = read_allowance);

  [[nodiscard]] const Peer& peer() const { return peer_; }
  [[nodiscard]] bool is_administrator() const { return is_administrator_; }
  void require_administrator(std::string_view action) const;
  [[nodiscard]] bool may_see_app_of(uint32_t requester) const { return is_administrator_ || requester == peer_.uid; }

  // Checks the request, and fills in what it leaves to the policy.
  void authorize(SpawnRequest& request) const;

  // A peer that may run only some classes must not attach a debugger to them and run others.
  [[nodiscard]] bool may_trace_apps() const { return grant_.classes.empty(); }

 private:
  void authorize_program(SpawnRequest& request) const;
  void authorize_identity(Specialization& wanted) const;
  void authorize_privileges(Specialization& wanted) const;

  Peer peer_;
  Grant grant_;
  Allowance peer_allowance_;  // read at once: later its pid may mean another process
  Allowance daemon_allowance_;
  bool is_administrator_ = false;
  bool equals_daemon_ = false;  // holds every privilege that the daemon could lend
  bool passes_on_no_new_privileges_;
};

}  // namespace zygote
