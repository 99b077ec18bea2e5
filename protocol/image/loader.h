#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/image/restored_state.h"
#include "protocol/image/verification.h"

namespace zygote {

// What the process does if the restore fails when it is too late to throw.
struct WayOut {
  std::string message;  // for standard error
  std::string program;  // It is executed with the present environment. If there is none, the process exits with 125.
  std::vector<std::string> arguments;
};

// Replaces this process's memory with the image's, and continues the template that is saved there. With `app`, the
// template thaws and runs that app. The process must have one thread. Throws Error if it finds an obstacle in time, and
// the process can then go on. `working_set` has the bytes of some WorkingSet::Runs.
[[noreturn]] void restore_image(VerifiedImage verified, std::optional<RestoredApp> app, const WayOut& way_out,
                                std::string_view working_set = {});

// Call this in a restored process, once it has thawed.
RestoredState decode_restored_state(std::string_view payload);

}  // namespace zygote
