#pragma once

// An image needs more of some resources than java does. If a limit leaves no room for that, zjava runs the real java.

namespace zygote {

// Throws Error if this process's limits could make a restored app, or a run that records a profile, fail where plain
// java would succeed.
void check_room_for_image();

// Throws Error if the limit on threads is so low that a builder could use up those that the caller's processes need.
void check_room_for_builder();

// The kernel makes pid 1 or a subreaper the parent of orphans. If we are such a process and started a builder, the
// program would find it among its children. When pid 1 exits, the kernel would also kill the builder.
bool adopts_orphans();

// Returns whether the app may end with a helper that outlives it by a moment, and frees its memory.
bool may_leave_orphan();

}  // namespace zygote
