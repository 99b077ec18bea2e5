#include "runtime/memory/critical_regions.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace zygote {
namespace {

// Code that compresses small records enters regions so often that locked instructions would cost it a tenth of its
// speed. So the first thread that comes to a counter has a count that it alone writes. HotSpot makes that write visible
// to a safepoint, by the fence with which the thread then enters the JVM.
class alignas(64) Counter {
 public:
  void add(JNIEnv* thread, int change) {
    JNIEnv* owner = owner_.load(std::memory_order_relaxed);
    if (owner == thread || (owner == nullptr && owner_.compare_exchange_strong(owner, thread))) {
      of_owner_.store(of_owner_.load(std::memory_order_relaxed) + change, std::memory_order_release);
    } else {
      of_others_ += change;
    }
  }

  [[nodiscard]] bool is_zero() const { return of_owner_ == 0 && of_others_ == 0; }

 private:
  std::atomic<JNIEnv*> owner_ = nullptr;
  std::atomic<int> of_owner_ = 0;
  std::atomic<int> of_others_ = 0;
};
std::array<Counter, 61> counters;

decltype(JNINativeInterface_::GetPrimitiveArrayCritical) plain_get = nullptr;
decltype(JNINativeInterface_::ReleasePrimitiveArrayCritical) plain_release = nullptr;

void count_regions(JNIEnv* env, int change) {
  counters.at(reinterpret_cast<uintptr_t>(env) / alignof(std::max_align_t) % counters.size()).add(env, change);
}

// HotSpot always gives out the array itself, so the first call cannot fail and the second writes nothing to it.
void* JNICALL get_and_count(JNIEnv* env, jarray array, jboolean* is_copy) {
  count_regions(env, 1);
  return plain_get(env, array, is_copy);
}

void JNICALL release_and_count(JNIEnv* env, jarray array, void* elements, jint mode) {
  count_regions(env, -1);
  plain_release(env, array, elements, mode);
}

}  // namespace

// All of HotSpot's threads share one table, which is writable.
void count_critical_regions(JNIEnv* env) {
  auto& table = *const_cast<JNINativeInterface_*>(env->functions);
  plain_get = std::exchange(table.GetPrimitiveArrayCritical, get_and_count);
  plain_release = std::exchange(table.ReleasePrimitiveArrayCritical, release_and_count);
}

bool is_any_thread_in_critical_region() { return !std::ranges::all_of(counters, &Counter::is_zero); }

}  // namespace zygote
