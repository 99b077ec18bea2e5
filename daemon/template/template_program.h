#pragma once

#include <sys/types.h>

#include <span>
#include <string>

namespace zygote {

// Starts zygote-template in a new session, with `control` as its standard input. Throws Error.
pid_t start_template_program(std::span<const std::string> arguments, std::span<const std::string> environment,
                             int control, int output);

}  // namespace zygote
