#pragma once

#include "init/rc/script.h"

namespace zygote::init {

// Whether the service's words are java's. Otherwise they are a program, or a class on the zygote's own class path.
inline bool is_java_command(const ServiceSpec& service) {
  return service.zygote && (service.command[0].starts_with('-') || service.command[0].starts_with('@'));
}

// Adds an error to the script for each such service whose words java would reject.
void check_java_commands(Script& script);

}  // namespace zygote::init
