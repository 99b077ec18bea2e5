#pragma once

#include <string>

#include "protocol/messages.h"
#include "tests/support/daemon.h"

namespace zygote::testing {

// "-cp" and the fixtures' jar, then the rest.
Arguments with_fixtures(const Arguments& rest = {});

// A file beside the fixtures' jar.
std::string built_fixture(const std::string& name);

StatusReply status_of(const Daemon& daemon);

// Runs a daemon that is expected not to start.
Result failed_boot(const Jdk& jdk, const Arguments& arguments);

// False for a zombie too.
bool is_running(pid_t pid);

}  // namespace zygote::testing
