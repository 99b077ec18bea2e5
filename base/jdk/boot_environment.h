#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

// Returns the variables that the VM or the C library reads only at start-up, as NAME=VALUE in sorted order. Throws
// Error if a variable such as LD_PRELOAD is set, which has its proper effect only in a newly executed process.
std::vector<std::string> boot_environment();
// Does the same for another process, which has these variables.
std::vector<std::string> boot_environment(std::span<const std::string_view> variables);

// Returns the environment in which to execute zygote-template for this JDK.
std::vector<std::string> template_environment(const std::string& java_home);

}  // namespace zygote
