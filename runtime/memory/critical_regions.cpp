#include "runtime/memory/critical_regions.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace zygote {
namespace {

// Threads that compress data enter regions all the time, so they should not share a cache line.
struct alignas(64) Counter {
  std::atomic<int> regions = 0;
};
std::array<Counter, 31> counters;

decltype(JNINativeInterface_::GetPrimitiveArrayCritical) plain_get = nullptr;
decltype(JNINativeInterface_::ReleasePrimitiveArrayCritical) plain_release = nullptr;

std::atomic<int>& regions_of(JNIEnv* env) {
  return counters.at(reinterpret_cast<uintptr_t>(env) / alignof(std::max_align_t) % counters.size()).regions;
}

void* JNICALL get_and_count(JNIEnv* env, jarray array, jboolean* is_copy) {
  ++regions_of(env);
  void* const elements = plain_get(env, array, is_copy);
  if (elements == nullptr) --regions_of(env);
  return elements;
}

void JNICALL release_and_count(JNIEnv* env, jarray array, void* elements, jint mode) {
  plain_release(env, array, elements, mode);
  --regions_of(env);
}

}  // namespace

// All of HotSpot's threads share one table, which is writable.
void count_critical_regions(JNIEnv* env) {
  auto& table = *const_cast<JNINativeInterface_*>(env->functions);
  plain_get = std::exchange(table.GetPrimitiveArrayCritical, get_and_count);
  plain_release = std::exchange(table.ReleasePrimitiveArrayCritical, release_and_count);
}

bool is_any_thread_in_critical_region() {
  return std::ranges::any_of(counters, [](const Counter& counter) { return counter.regions != 0; });
}

}  // namespace zygote
