#include "runtime/fork/frozen/held_locks.h"

#include <pthread.h>

namespace zygote {

// Reads the red zones between globals too.
__attribute__((no_sanitize("address"))) const ProcessSurvey::DataSegment* find_held_lock(
    std::span<const ProcessSurvey::DataSegment> segments, bool (*is_our_thread)(pid_t)) noexcept {
  for (const ProcessSurvey::DataSegment& segment : segments) {
    for (size_t at = 0; at + sizeof(pthread_mutex_t) <= segment.bytes.size(); at += alignof(pthread_mutex_t)) {
      const auto& mutex = reinterpret_cast<const pthread_mutex_t*>(segment.bytes.data() + at)->__data;
      const bool records_owner = mutex.__kind == PTHREAD_MUTEX_RECURSIVE || mutex.__kind == PTHREAD_MUTEX_ERRORCHECK;
      const bool is_locked = mutex.__lock == 1 || mutex.__lock == 2;
      if (!records_owner || !is_locked) continue;
      // Halfway through locking there is no owner yet. Only the loader's data is regular enough to go by that.
      const bool is_being_locked = mutex.__owner == 0 && mutex.__nusers == 0 && mutex.__count <= 1 &&
                                   mutex.__kind == PTHREAD_MUTEX_RECURSIVE && segment.belongs_to_loader;
      if (is_being_locked || is_our_thread(mutex.__owner)) return &segment;
    }
  }
  return nullptr;
}

}  // namespace zygote
