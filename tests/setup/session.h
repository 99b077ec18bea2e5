#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "tests/differential/zjava_rig.h"

namespace zygote::testing {

// Returns a command that runs a script as a user of the rig would. zygote's programs are on PATH, and HOME and the
// working directory are the rig's folder. The first error ends the script, unless the shell is fish.
Command in_shell(const ZjavaRig& rig, const std::string& script, const std::string& shell = "bash");

// Returns the program's part of `zygotectl stats --json`, and fails the test if it has none.
nlohmann::json statistics_of(const ZjavaRig& rig, const std::string& program);

}  // namespace zygote::testing
