#pragma once

#include "cli/zygotectl/client_options.h"

namespace zygote {

// Shows what zjava has done for each program, or sets the counts to zero.
void show_statistics(const ClientOptions& options);

}  // namespace zygote
