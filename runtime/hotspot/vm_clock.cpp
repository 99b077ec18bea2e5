#include "runtime/hotspot/vm_clock.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <span>

#include "runtime/fork/frozen/movable_clock.h"
#include "runtime/hotspot/vm_variables.h"

namespace zygote {
namespace {

// These point to variables of HotSpot, which are all in nanoseconds. The origin is a time on the monotonic clock, and
// the other two count from the origin.
struct ClockReadings {
  int64_t* origin = nullptr;
  int64_t* start_of_gc_times = nullptr;
  int64_t* start_of_uptime = nullptr;
};

ClockReadings readings;

constexpr int64_t kNoAppYet = std::numeric_limits<int64_t>::max() / 2;

int64_t read_vm_clock(const int64_t* origin) { return movable_clock.now().count() - *origin; }

// The start of the uptime is a field of HotSpot's output stream `tty`, after a pointer and a few counters. We do not
// know its offset, but the JVM sets it to 1, so we look for the only word with that value.
int64_t* find_start_of_uptime(void* stream) {
  constexpr size_t kMostWords = 6;
  const std::span words(static_cast<int64_t*>(stream), kMostWords);
  return std::ranges::count(words, 1) == 1 ? &*std::ranges::find(words, 1) : nullptr;
}

}  // namespace

void prepare_app_clock() {
  const VmVariables& vm = vm_variables();
  if (vm.clock_origin == nullptr || vm.start_of_gc_times == nullptr || vm.output_stream == nullptr) return;
  const ClockReadings candidate{vm.clock_origin, vm.start_of_gc_times, find_start_of_uptime(*vm.output_stream)};
  if (*candidate.start_of_gc_times <= 0 || *candidate.start_of_gc_times > read_vm_clock(candidate.origin)) return;
  readings = candidate;
  // This gives the collections before an app's start negative times, by which runtime/child/gc_times.cpp tells them
  // from the app's own.
  *readings.start_of_gc_times = kNoAppYet;
}

void advance_vm_clock(std::chrono::nanoseconds time) {
  if (readings.origin != nullptr && *readings.start_of_gc_times == kNoAppYet) *readings.origin -= time.count();
}

void start_app_clock() {
  if (readings.origin == nullptr) return;
  const int64_t now = read_vm_clock(readings.origin);
  *readings.start_of_gc_times = now;
  if (readings.start_of_uptime != nullptr) *readings.start_of_uptime = now;
}

}  // namespace zygote
