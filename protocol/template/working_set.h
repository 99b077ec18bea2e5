#pragma once

// A working set lists the pages that one app of a template touched. A new child takes a page fault the first time that
// it touches each page. A spare that is given the list takes those faults early, while no caller is waiting. Only
// children that run with the daemon's own identity write or read a working set.

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace zygote {

// This is the layout of the memfd that the daemon shares with its children.
struct WorkingSet {
  static constexpr std::ptrdiff_t kMostRuns = 16'000;

  struct Run {
    uint64_t address;
    uint32_t bytes;
    uint32_t was_written;

    // This fails for memory that only the app that wrote the list had mapped. Before Linux 5.14 it always fails.
    void fault_in() const noexcept {
      madvise(reinterpret_cast<void*>(static_cast<uintptr_t>(address)), bytes,
              was_written != 0 ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
    }
  };

  std::atomic<uint32_t> run_count;   // zero until the list is complete
  std::atomic<uint32_t> is_claimed;  // set by the first app to end, which then writes the list
  std::array<Run, kMostRuns> runs;
};

// Before a spare gets its request, the daemon may send it the memfd in a frame with one of these payloads. "log" asks
// the child to record the pages that its app touches, and "load" asks it to touch the listed pages now.
inline constexpr std::string_view kRecordWorkingSet = "log";
inline constexpr std::string_view kLoadWorkingSet = "load";

}  // namespace zygote
