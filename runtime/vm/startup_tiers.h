#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/vm/hotspot/vm_structs.h"

namespace zygote {

// HotSpot first compiles a method with full profiling, which runs at about half speed, and soon gives it to C2, whose
// work most short programs never get back. Until restore(), methods get C1's code with counters alone, as they do
// whenever C2 is busy, and only those that stay hot go on to be profiled and optimized.
class StartupTiers {
 public:
  // Does nothing if the options say anything about the compilers.
  explicit StartupTiers(std::span<const std::string> vm_options);

  void restore();

 private:
  std::vector<std::pair<VmFlag, intptr_t>> usual_values_;
};

}  // namespace zygote
