#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "runtime/vm/hotspot/vm_structs.h"

namespace zygote {

// HotSpot first compiles a method with full profiling, which runs at about half speed, and soon gives it to C2, whose
// work most short programs never get back. Until restore(), methods get C1's code with counters alone, as they do
// whenever C2 is busy, and only those that stay hot go on to be profiled and optimized.
class StartupTiers {
 public:
  // Nothing is changed if the options say anything about the compilers.
  explicit StartupTiers(std::span<const std::string> vm_options);

  // Each asks more of a method than the last, before it is profiled or goes to C2.
  void favour_quick_code();
  void put_off_profiling();
  void put_off_optimizing();

  void restore();

 private:
  void set(std::string_view flag, intptr_t value);

  bool is_enabled_;
  std::map<std::string_view, std::pair<VmFlag, intptr_t>> usual_values_;
};

}  // namespace zygote
