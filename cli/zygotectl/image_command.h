#pragma once

#include "cli/zygotectl/client_options.h"

namespace zygote {

// `zygotectl image`. With --show, the process exits with 1 if the image does not fit.
void build_or_show_image(const ClientOptions& options);

}  // namespace zygote
