#pragma once

#include "cli/zjava/real_java.h"

namespace zygote {

// Turns this process into the program: by restoring an image if one fits, and otherwise by executing the JDK's own
// launcher. With ZYGOTE_REQUIRE_FORK=1, it waits for the image to be built, and fails if there is none. Only an
// informational command, such as -version, then still goes to the launcher.
[[noreturn]] void dispatch(const ToolCommand& command);

}  // namespace zygote
