#pragma once

#include <string>
#include <vector>

namespace zygote {

// Returns the variables that the VM or the C library reads only at start-up, as NAME=VALUE in sorted order. Throws
// Error if a variable such as LD_PRELOAD is set, which has its proper effect only in a newly executed process.
std::vector<std::string> boot_environment();

// Returns the environment in which to execute zygote-template for this JDK.
std::vector<std::string> template_environment(const std::string& java_home);

}  // namespace zygote
