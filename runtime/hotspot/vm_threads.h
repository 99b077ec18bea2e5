#pragma once

// The template's threads, as the kernel sees them.

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

namespace zygote {

std::vector<pid_t> other_thread_ids();

// Waits until no other thread is running, which means that the compilers have emptied their queues. It would be safe to
// freeze earlier, but every child would then have to finish those compilations.
void wait_until_settled();

// Waits until HotSpot has started a Java thread for each signal that it has received.
void wait_for_signal_dispatcher();

// Throws Error if native code has started a thread, because we cannot tell what such a thread holds or is about to do.
// Threads are recognized by their names, and a new thread sets its name only once it runs. So call this after
// wait_until_settled().
void audit_native_threads(std::span<const pid_t> threads_of_new_vm, std::span<const std::string> java_thread_names);

}  // namespace zygote
