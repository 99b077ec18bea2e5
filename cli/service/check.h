#pragma once

#include "cli/service/service.h"

namespace zygote {

// Throws Error if java would reject the service's words. It runs none of the service's code and needs none of its
// files, so it also works on the machine that builds a board's image.
void check_java_words(const Service& service);

}  // namespace zygote
