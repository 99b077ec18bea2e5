#pragma once

#include <optional>
#include <string>

#include "init/rc/script.h"
#include "init/system/child.h"

namespace zygote::init {

struct ZygoteAddress {
  std::string socket;
  std::optional<uid_t> user;          // the zygote may run as this user, as well as root or init's own user
  bool init_adopts_its_apps = false;  // the zygote is one of init's services, so an app can outlive it
};

// The app of a Java service is a child of the zygote, so init cannot wait for it. The process that init forked
// therefore stays as the app's proxy. The proxy asks the zygote for the app, passes signals on to it, and ends with the
// app's exit status or signal when the app ends. If the zygote has ended first, init gets that status from the kernel.
// Throws Error.
[[noreturn]] void run_proxy(const ServiceSpec& service, const Specialization& specialization,
                            const ZygoteAddress& address, const Handover& handover);

// Returns the signal to send to a proxy so that its app gets `signal`. SIGKILL needs a substitute, because it would end
// the proxy before the app. A restarted service could then find the old app still holding its ports and locks.
int signal_for_proxy(int signal);

}  // namespace zygote::init
