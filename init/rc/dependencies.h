#pragma once

#include "init/rc/script.h"

namespace zygote::init {

// Adds an error for each service that would wait for ever, and marks it as defective. That is a service whose option
// `after` leads back to itself or, if the script `is_complete` with all its imports, names an unknown service.
void check_dependencies(Script& script, bool is_complete);

}  // namespace zygote::init
