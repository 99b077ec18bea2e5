#pragma once

#include <sys/types.h>

namespace zygote {

// Sends SIGKILL to `root`, its descendants and the members of every session that one of these leads. `root` must be a
// child that has not been reaped, so that its number still means it; it may have exited.
//
// A process that has both left its session and lost its parent is no longer linked to the tree. Only a cgroup holds it.
void kill_process_tree(pid_t root) noexcept;

}  // namespace zygote
