#pragma once

#include "cli/service/service.h"

namespace zygote {

// Whether the command has one of CRaC's options, or a setting that asks for a checkpoint.
bool uses_checkpoint(const Service& service);

// Calls note_needed_pages() for that checkpoint.
void note_pages_of_checkpoint(const Service& service);

// Becomes the service: from its checkpoint if that fits, and otherwise by starting afresh so that it can take another.
// Throws Error if neither is possible.
[[noreturn]] void run_with_checkpoint(const Service& service);

}  // namespace zygote
