#pragma once

// Some of what java does at each start depends on the working directory, the machine or the environment, and not on the
// program. These functions detect or imitate that.

#include <span>
#include <string>

#include "base/jdk/jdk.h"

namespace zygote {

// Throws Error if a VM with these options would print a warning if it were started now in this directory. This does not
// look for warnings that depend only on the template's key, because zjava checks for those when it builds the image.
void check_start_is_silent(const Jdk& jdk, std::span<const std::string> vm_options);

// If LD_LIBRARY_PATH leads to a libjvm.so, the launcher puts its own JDK's folders first and executes itself again.
// This function makes the same change to our environment. Throws Error if the launcher's second run would expand
// argument files or JDK_JAVA_OPTIONS a second time.
void adopt_launcher_library_path(const Jdk& jdk, std::span<const std::string> arguments);

}  // namespace zygote
