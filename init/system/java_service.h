#pragma once

#include <optional>
#include <string>

#include "init/rc/script.h"
#include "init/system/child.h"

namespace zygote::init {

struct ZygoteAddress {
  std::string socket;
  std::optional<uid_t> user;  // whom to trust there besides root and init's own user
};

// A Java service is the zygote's child, which init cannot wait for. So init's own child stays as its stand-in: it asks
// the zygote for the app, passes signals on, and ends when and as the app does. Throws Error.
[[noreturn]] void stand_in_for_java(const ServiceSpec& service, const Specialization& specialization,
                                    const ZygoteAddress& address, const Handover& handover);

// What to send a stand-in so that its app gets `signal`. SIGKILL itself would end the stand-in first, and a restart
// could then find the old app still holding its ports and locks.
int signal_for_stand_in(int signal);

}  // namespace zygote::init
