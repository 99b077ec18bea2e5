#pragma once

// The template's threads, as the kernel sees them.

#include <span>
#include <string>
#include <vector>

namespace zygote {

// Of every thread but the caller and the process's first.
std::vector<std::string> other_thread_names();

// Returns once no other thread has work to do, which is when the compilers have emptied their queues. Freezing earlier
// would be sound, but every child would repeat that work.
void wait_until_settled();

// Throws Error for a thread that native code started: nothing tells what it holds or is about to do.
void audit_native_threads(std::span<const std::string> expected_names);

}  // namespace zygote
