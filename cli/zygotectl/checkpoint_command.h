#pragma once

#include <string>
#include <vector>

#include "cli/zygotectl/client_options.h"

namespace zygote {

// Asks an app for a checkpoint, and waits until that is on the disk and the app has ended. Throws Error.
void request_checkpoint(const ClientOptions& options, const std::vector<std::string>& operands);

}  // namespace zygote
