#pragma once

#include "base/jdk/jdk.h"

namespace zygote {

// Begins to note which files the app reads, and which Java code opens each descriptor or starts each subprocess, so
// that a refused checkpoint can name that code. Throws Error.
void note_opened_files(const Jdk& jdk);
void stop_noting_opened_files();

}  // namespace zygote
