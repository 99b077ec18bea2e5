#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "runtime/hotspot/method_data.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {

// HotSpot first compiles a method with C1 and full profiling (tier 3), and that code runs at about half speed. Soon
// afterwards it compiles the method again with C2 (tier 4), which most short programs end too early to gain from. In
// the template, and while an app starts, this class makes HotSpot use tier 2 instead: C1's code with only counters of
// calls and loops. HotSpot does the same by itself whenever C2 is busy.
//
// Only JVM flags hold a method at tier 2. Once the flags have their usual values again, hot methods are profiled and
// optimized as they would be under java.
class StartupTiers {
 public:
  using Duration = std::chrono::nanoseconds;

  // Starts to hold methods at tier 2. If any of the options concerns the compilers, or the JVM is a 32-bit one, this
  // object changes nothing. `boot` is the time that the JVM took to start.
  StartupTiers(std::span<const std::string> vm_options, Duration boot);

  void hold();
  // Lets hot methods move on to tiers 3 and 4 until the next hold(). A warm-up runs long enough to gain from C2.
  void release_for_warm_up();
  // Calls `compile`, and has the code that it compiles find out soon when profiling is allowed.
  void compile_hot_methods(const std::function<void()>& compile);
  // Drops the JIT's profiling data and call counts. The compiled code stays. No other thread may run Java code
  // meanwhile.
  void forget_workloads();

  // These record how much CPU time the template saves an app: once through the warm-up, and again for each class of the
  // profile that the app uses.
  void note_warm_up(Duration work) { warm_up_ = work; }
  void note_class_load(Duration work) { class_load_ = work; }

  // Returns whether the JIT gathers profiling data in the template, which children then inherit. That happens if an
  // option about the compilers has turned this class off, and on a 32-bit JVM.
  [[nodiscard]] bool children_inherit_profiling_data() const;
  // Returns the tier at which HotSpot would now first compile a method, or nothing if that is not one of C1's.
  [[nodiscard]] std::optional<int> tier_of_new_code() const;

  [[nodiscard]] bool has_warmed_up() const { return warm_up_ > Duration::zero(); }

  // Call this when the app starts. It blocks while the app is starting up, and returns once the JIT has its usual
  // policy for good. The callback returns how many classes of the profile the app has used so far. `stop` cuts the
  // start-up short.
  void follow_startup(const std::function<size_t()>& count_used_classes, const std::stop_token& stop = {});

 private:
  void limit_tier(int tier);
  void allow_profiling(bool is_allowed);
  void profile_hot_methods_soon() const;
  void set(std::string_view flag, intptr_t value);
  void restore(std::string_view flag);

  bool is_enabled_;
  bool is_limited_to_c1_;
  std::map<std::string_view, std::pair<VmFlag, intptr_t>> usual_values_;
  std::optional<CompiledArchivedMethods> compiled_by_workloads_;
  Duration boot_;
  Duration warm_up_{};
  Duration class_load_{};
};

// Unlike elapsed time, CPU time does not depend on how busy the machine is.
StartupTiers::Duration thread_cpu_time();

}  // namespace zygote
