#include "runtime/child/upkeep.h"

#include <atomic>
#include <memory>
#include <thread>

namespace zygote {
namespace {

std::atomic<NarrowReading*> narrow_reading = nullptr;

}  // namespace

void end_after_start(NarrowReading reading) { narrow_reading = new NarrowReading(std::move(reading)); }

void look_after_memory(MemorySaver* saver, bool has_collected_since_start) {
  const auto end_of_start = std::chrono::steady_clock::now() + kTimeOfStart;
  const MemorySaver::Sleep sleep_for = [end_of_start](std::chrono::nanoseconds time) {
    const auto end = std::chrono::steady_clock::now() + time;
    if (narrow_reading != nullptr && end >= end_of_start) {
      std::this_thread::sleep_until(end_of_start);
      std::unique_ptr<NarrowReading>(narrow_reading.exchange(nullptr))->end();
    }
    std::this_thread::sleep_until(end);
  };
  if (saver != nullptr) saver->watch_app(has_collected_since_start, sleep_for);
  for (;;) sleep_for(std::chrono::days(1));
}

}  // namespace zygote
