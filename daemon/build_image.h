#pragma once

#include "daemon/config/config.h"

namespace zygote {

// Boots the configuration's template, checks it as a daemon would, and saves it in the cache. It logs its progress, and
// serves nobody. Throws Error.
void build_image(Config config);

}  // namespace zygote
