#pragma once

#include <string_view>

namespace zygote {

// Acts as a child of the daemon, whose socket is standard input, but has no JVM. It applies its plan, takes its
// request, and executes the request's `replacement`.
[[noreturn]] void launch_replacement(std::string_view fingerprint_of_daemon);

}  // namespace zygote
