#pragma once

#include <cstddef>
#include <span>

#include "protocol/image/handover.h"

// The loader unmaps its own code, data and stack. So the last steps are a list of system calls, which a few
// instructions make. Those instructions use no stack and refer to no address, and run from a copy.

namespace zygote {

// The code relies on the order of these members.
struct TrampolineScript {
  const SystemCall* calls = nullptr;
  const SystemCall* way_out = nullptr;  // If a call fails, these are made instead. Their own failures are ignored.
  void* stack_top = nullptr;
  uintptr_t thread_pointer = 0;
  uintptr_t entry = 0;  // This is called after the last of `calls`, with `handover` as its argument.
  Handover* handover = nullptr;
};

using Trampoline = void(const TrampolineScript* script);

std::span<const char> trampoline_code();

}  // namespace zygote
