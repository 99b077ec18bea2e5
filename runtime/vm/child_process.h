#pragma once

// Gives a thawed child the process state that its request asks for.

#include <vector>

#include "protocol/messages.h"
#include "protocol/unique_fd.h"

namespace zygote {

// Lets the numbers that the template reserved be used again, save the standard three.
void free_reserved_descriptors();

// Takes the descriptors in the order that SpawnRequest gives. Throws Error.
void adopt_process_state(const SpawnRequest& request, std::vector<UniqueFd> descriptors);

// To be called as the app exits. Under java, its subprocesses would go on.
void spare_subprocesses_the_hang_up();

}  // namespace zygote
