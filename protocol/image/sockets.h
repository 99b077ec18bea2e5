#pragma once

#include <string>

#include "base/unique_fd.h"
#include "protocol/image/saved_descriptor.h"

namespace zygote {

// Throws Error, saying what the socket is, if it cannot be made anew.
SavedSocket capture_socket(int socket);

// Throws Error, naming the address, if another socket has it.
UniqueFd recreate_socket(const SavedSocket& saved);

}  // namespace zygote
