#pragma once

#include <string>

#include "init/rc/keyword.h"
#include "init/rc/script.h"

namespace zygote::init {

// Applies one line of a service section. `words` starts with the keyword, and `origin` is "FILE:LINE". Throws Error.
void parse_service_option(ServiceSpec& service, Arguments words, const std::string& origin);

// Throws Error if options contradict each other.
void check_service(const ServiceSpec& service);

}  // namespace zygote::init
