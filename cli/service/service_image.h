#pragma once

#include "cli/service/service.h"

namespace zygote {

// Becomes the service: from its image if one fits, and otherwise as plain java, which then records a profile. It starts
// no builder, since that would count against the service's limits. With ZYGOTE_REQUIRE_FORK=1 it builds the image
// first, and throws Error instead of running java.
[[noreturn]] void run_from_own_image(const Service& service);

// Builds the image for the service's next start, unless it has a good one or can use none. Returns false if a build has
// failed.
bool build_own_image(const Service& service);

}  // namespace zygote
