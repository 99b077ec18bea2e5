#pragma once

#include <atomic>
#include <chrono>

namespace zygote {

// The monotonic clock as HotSpot sees it. The kernel's starts again at each boot of the machine, but a JVM's must never
// go back. So the JVM of a template that may be saved reads this one instead (see runtime/image/clock_hooks.h).
class MovableClock {
 public:
  using Duration = std::chrono::nanoseconds;

  [[nodiscard]] Duration offset() const noexcept { return offset_; }

  // A thread may be frozen between its two readings, and be revived after a reboot.
  [[nodiscard]] Duration now() const noexcept {
    for (;;) {
      const Duration offset = offset_;
      const Duration kernel = kernel_time();
      if (offset == offset_.load()) return kernel + offset;
    }
  }

  // If a template's clock shows only the few seconds of its own boot, the kernel's is nearly always ahead of it, even
  // after a reboot. Its apps can then use the kernel's clock unchanged, as java does.
  void start_near_zero() noexcept { offset_ = std::chrono::milliseconds(1) - kernel_time(); }

  void note_freeze() noexcept { time_of_freeze_ = now(); }

  // If the kernel's clock is behind, ours continues as though the machine had booted at the moment of the freeze.
  void continue_after_freeze() noexcept {
    offset_ = kernel_time() >= time_of_freeze_ ? Duration::zero() : time_of_freeze_;
  }

  // Goes on as though no time had passed, so that a checkpoint's timers do not make up for that time.
  void continue_from_freeze() noexcept { offset_ = time_of_freeze_ - kernel_time(); }

 private:
  static Duration kernel_time() noexcept { return std::chrono::steady_clock::now().time_since_epoch(); }

  std::atomic<Duration> offset_ = Duration::zero();
  Duration time_of_freeze_{};
};

inline constinit MovableClock movable_clock;

}  // namespace zygote
