#pragma once

#include <string>
#include <vector>

#include "cli/zygotectl/client_options.h"

namespace zygote {

// Makes the Java command that `operands` runs the warm-up of its program in zjava.json, and shows the gain. Throws
// Error, and leaves that file as it was, if the warm-up is refused.
void set_up_warm_up(const ClientOptions& options, const std::vector<std::string>& operands);

}  // namespace zygote
