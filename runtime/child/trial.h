#pragma once

#include <string>

namespace zygote {

// Makes this app the trial of a warm-up. If the calling thread, or one that it starts, tries to write outside the
// folder, to read standard input, to connect or to start a subprocess, the app ends instead, and leaves the reason in
// the folder's kTrialVerdictFile. This catches a program's side effects, and would not hold one that wants to escape.
// Throws Error.
void begin_trial(const std::string& scratch_folder);

}  // namespace zygote
