#pragma once

// Gives a thawed child the process state that its request asks for.

#include "protocol/messages.h"
#include "protocol/request_descriptors.h"

namespace zygote {

// Returns what /proc/PID/cmdline is to show.
std::vector<std::string> command_line_of(const SpawnRequest& request);

// A restored checkpoint calls this if the request's terminal became its controlling terminal before the restore.
void note_own_terminal();

// The template fills the low descriptor numbers with /dev/null. They normally stay taken until the request's
// descriptors replace them, so that no JVM thread opens a file on one of those numbers meanwhile. This function frees
// them early if RLIMIT_NOFILE is so low that the child might have no room to receive the request's descriptors.
void make_room_for_descriptors();

// Sets the process's terminal, working directory, descriptors, umask, ignored signals, environment and name. Throws
// Error.
void adopt_process_state(const SpawnRequest& request, OwnedDescriptors descriptors);

// Call this as the app exits. It keeps the kernel from sending SIGHUP to the app's subprocesses, which under java would
// keep running.
void shield_subprocesses_from_sighup();

}  // namespace zygote
