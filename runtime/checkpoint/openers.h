#pragma once

#include <vector>

#include "base/jdk/jdk.h"
#include "runtime/checkpoint/inspection.h"

namespace zygote {

// Begins to note which files the app reads, and which Java code opens each descriptor or starts each subprocess, so
// that a refused checkpoint can name that code. Throws Error.
void note_opened_files(const Jdk& jdk);
void stop_noting_opened_files();

// Returns the descriptors that were last opened by a name such as /dev/stdout.
std::vector<StreamCopy> copies_of_streams();

}  // namespace zygote
