#pragma once

#include "cli/zygotectl/client_options.h"

namespace zygote {

// Prints the shell commands that route Java through zjava, or that undo that. If it throws Error, it has printed none.
void print_environment(const ClientOptions& options);

}  // namespace zygote
