#pragma once

#include <string>
#include <vector>

#include "cli/zygotectl/client_options.h"

namespace zygote {

// Runs the command, and then says on stderr how each of its JVMs started and what would make it faster. This process
// then ends as the command did.
[[noreturn]] void explain(const ClientOptions& options, const std::vector<std::string>& operands);

}  // namespace zygote
