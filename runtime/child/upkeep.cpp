#include "runtime/child/upkeep.h"

#include <unistd.h>

#include <atomic>
#include <memory>
#include <thread>

namespace zygote {
namespace {

std::atomic<NarrowReading*> narrow_reading = nullptr;

void end_narrow_reading() {
  if (const std::unique_ptr<NarrowReading> reading{narrow_reading.exchange(nullptr)}) reading->end();
}

}  // namespace

void end_after_start(NarrowReading reading) { narrow_reading = new NarrowReading(std::move(reading)); }

void look_after_memory(MemorySaver* saver, bool has_collected_since_start) {
  const auto end_of_start = std::chrono::steady_clock::now() + kTimeOfStart;
  if (saver != nullptr) {
    saver->watch_app(has_collected_since_start, [end_of_start] {
      if (std::chrono::steady_clock::now() >= end_of_start) end_narrow_reading();
    });
  }
  std::this_thread::sleep_until(end_of_start);
  end_narrow_reading();
  for (;;) pause();
}

}  // namespace zygote
