#include "runtime/hotspot/startup_tiers.h"

#include <algorithm>
#include <ctime>
#include <thread>
#include <utility>

#include "runtime/hotspot/vm_threads.h"

namespace zygote {
namespace {

// The first two flags are lengths of C2's queue. Above the first length, HotSpot compiles new methods at tier 2 instead
// of tier 3. It moves those methods on to tier 3 only while the queue is no longer than the second.
constexpr const char* kQueueLengthForTier2 = "Tier3DelayOn";
constexpr const char* kQueueLengthForTier3 = "Tier3DelayOff";

// If this flag is 1, 2 or 3, HotSpot concludes that it has no C2, which changes the size of profiling data. A thread
// that is creating such data while that conclusion changes overruns its memory. But the policy that chooses a method's
// tier reads only the flag's low 32 bits or fewer. So we put the limit there and set all higher bits, and only that
// policy sees a limit. The value must be negative: above 3, HotSpot skips tier 3 for a method that the interpreter has
// profiled, and its callees that were compiled ahead would never be profiled.
constexpr const char* kHighestTier = "TieredStopAtLevel";
constexpr bool kCanLimitTier = sizeof(intptr_t) > sizeof(int32_t);
constexpr int64_t kStillHasC2 = -(int64_t{1} << 32);

// Tier 2 code asks HotSpot's compilation policy at intervals whether it should move to a higher tier. These two flags
// give the interval as a power of two, in calls and in loop iterations. The value is built into the code when it is
// compiled. Asking every 2^10 calls costs the code a tenth of its speed. But a method that asks much more rarely than
// every 2^14 calls has no profiling data yet when C2 compiles its callers.
constexpr const char* kCallNotifyLog = "Tier2InvokeNotifyFreqLog";
constexpr const char* kLoopNotifyLog = "Tier2BackedgeNotifyFreqLog";
constexpr intptr_t kFewCalls = 10;
constexpr intptr_t kManyCalls = 14;
constexpr intptr_t kTurnsInWarmUp = 17;
constexpr intptr_t kManyTurns = 20;

bool is_about_compilers(const std::string& option) {
  const auto mentions = [&option](const char* word) { return option.find(word) != std::string::npos; };
  return option == "-Xcomp" || (option.starts_with("-XX:") && (mentions("Tier") || mentions("Compil")));
}

// Returns false if the JVM has any other reason not to use C2.
bool only_turns_off_c2(std::span<const std::string> vm_options) {
  const std::string_view name = *static_field<const char*>("Abstract_VM_Version", "_s_internal_vm_info_string");
  return name.find("Server VM") != std::string_view::npos &&
         std::ranges::count(vm_options, "-XX:TieredStopAtLevel=1") > 0 && VmFlag(kHighestTier).get() == 1 &&
         VmFlag("TieredCompilation").get() != 0 && VmFlag("NeverActAsServerClassMachine").get() == 0 &&
         std::ranges::none_of(vm_options,
                              [](const std::string& option) { return option.starts_with("-XX:CompilationMode"); });
}

}  // namespace

StartupTiers::StartupTiers(std::span<const std::string> vm_options, Duration boot)
    : is_enabled_(std::ranges::none_of(vm_options, is_about_compilers)),
      is_limited_to_c1_(only_turns_off_c2(vm_options)),
      boot_(boot) {
  // On a small machine, the JVM may have decided by itself to use only C1.
  is_enabled_ = is_enabled_ && kCanLimitTier && VmFlag(kHighestTier).get() == 4;
  if (!is_enabled_) return;
  for (const char* name : {kQueueLengthForTier2, kQueueLengthForTier3, kHighestTier, kCallNotifyLog, kLoopNotifyLog}) {
    const VmFlag flag(name);
    usual_values_.try_emplace(name, flag, flag.get());
  }
  // A program may parse this flag as an int.
  VmFlag(kHighestTier).keep_showing_current_value();
  set(kCallNotifyLog, kManyCalls);
  hold();
}

bool StartupTiers::children_inherit_profiling_data() const { return !is_enabled_ && VmFlag(kHighestTier).get() > 2; }

std::optional<int> StartupTiers::tier_of_new_code() const {
  if (VmFlag("UseCompiler").get() == 0) return std::nullopt;
  if (is_enabled_) return 2;
  // If the user has an opinion about the compilers, we keep to the one common case.
  return is_limited_to_c1_ ? std::optional(1) : std::nullopt;
}

void StartupTiers::hold() {
  set(kLoopNotifyLog, kManyTurns);
  allow_profiling(false);
  limit_tier(2);  // Profiling data from the template's own workloads would mislead C2 about the program.
}

void StartupTiers::release_for_warm_up() {
  set(kLoopNotifyLog, kTurnsInWarmUp);
  restore(kQueueLengthForTier3);
  restore(kHighestTier);
}

// One call of a program's hot method may take long, as in BigInteger's arithmetic. After 2^14 of those, java would long
// have been running C2's code.
void StartupTiers::compile_hot_methods(const std::function<void()>& compile) {
  set(kCallNotifyLog, kFewCalls);
  compile();
  wait_until_settled();
  set(kCallNotifyLog, kManyCalls);
}

void StartupTiers::forget_workloads() {
  if (!is_enabled_) return;
  drop_method_data();
  forget_call_counts();
  compiled_by_workloads_.emplace();
}

// Methods are held at tier 2 while the app has credit. The credit is an amount of time. It runs down as time passes,
// and grows with each class of the profile that the app begins to use. So it lasts while the app keeps reaching new
// code, as a program does at start-up. It never exceeds the time that the template has saved the app, which limits how
// long methods are held after that.
void StartupTiers::follow_startup(const std::function<size_t()>& count_used_classes, const std::stop_token& stop) {
  constexpr int kTicksPerBoot = 4;
  constexpr int kTicks = 256;
  // A class earns this multiple of the time that it takes to load one, because the class's code then runs too.
  constexpr int kCreditPerClass = 8;
  if (!is_enabled_) return;
  const Duration tick = boot_ / kTicksPerBoot;
  Duration saved = boot_ + warm_up_;
  Duration credit = saved;
  Duration steady{};  // time without a new class, since hot methods were last told to ask the policy
  for (size_t classes = 0, ticks = 0; ticks < kTicks && !stop.stop_requested(); ++ticks) {
    // C2 compiles a method poorly if its callees have no profiling data yet, so C2 is allowed one tick later than
    // profiling. Tier 2 may have marked a hot method as needing no profiling. While C2 is not allowed, such a method
    // goes to tier 3, which removes the mark.
    allow_profiling(credit <= tick);
    if (credit == Duration::zero()) {
      restore(kHighestTier);
    } else {
      limit_tier(3);
    }
    // While the template has saved the app little more than the JVM's boot, the app cannot afford a slow method that
    // waits long to be profiled. So code that is compiled now asks the policy more often.
    set(kCallNotifyLog, saved < boot_ * 3 / 2 ? kFewCalls : kManyCalls);
    std::this_thread::sleep_for(tick);
    const size_t earlier = std::exchange(classes, count_used_classes());
    const Duration loading = class_load_ * static_cast<int>(classes - earlier);
    saved += loading;
    credit = std::clamp(credit - tick + loading * kCreditPerClass, Duration::zero(), saved);
    // Profiling all of the JDK's hot code would cost a tool that still reaches new classes more than C2 wins back.
    steady = classes == earlier ? steady + tick : Duration::zero();
    if (steady >= saved) {
      profile_hot_methods_soon();
      steady = Duration::zero();  // More methods may become hot later.
    }
  }
  allow_profiling(true);
  profile_hot_methods_soon();
  std::this_thread::sleep_for(tick);
  for (const auto& [flag, usual] : usual_values_) restore(flag);
}

void StartupTiers::limit_tier(int tier) { set(kHighestTier, static_cast<intptr_t>(kStillHasC2 + tier)); }

void StartupTiers::allow_profiling(bool is_allowed) {
  for (const char* flag : {kQueueLengthForTier2, kQueueLengthForTier3}) {
    if (is_allowed) {
      restore(flag);
    } else {
      set(flag, -1);  // Even an empty queue is longer than this, so C2 always counts as busy.
    }
  }
}

// A method with a hot loop reaches C2 after a few hundred calls. Its callees in the JDK would not have asked the policy
// by then, and C2 would inline them with every path that is never taken. This makes them ask within 256 calls,
// which is when java would begin to profile them.
void StartupTiers::profile_hot_methods_soon() const {
  constexpr uint32_t kCallsUntilProfiled = 256;
  if (compiled_by_workloads_) compiled_by_workloads_->raise_call_counts((1U << kManyCalls) - kCallsUntilProfiled);
}

void StartupTiers::set(std::string_view flag, intptr_t value) {
  if (is_enabled_) usual_values_.at(flag).first.set(value);
}

void StartupTiers::restore(std::string_view flag) {
  if (!is_enabled_) return;
  const auto& [found, usual] = usual_values_.at(flag);
  found.set(usual);
}

StartupTiers::Duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace zygote
