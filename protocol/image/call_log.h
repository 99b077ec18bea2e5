#pragma once

// zjava keeps a call log for each program, which `zygotectl stats` adds up. zjava appends to it when a call begins, and
// the JVM does when the call ends. The kernel keeps appended lines whole, so neither takes a lock.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zygote {

// A line of a call log. One line can stand for many calls.
struct CallEntry {
  enum class Kind : uint8_t {
    kProgram,     // `text` is its name
    kHit,         // `text` is the image's key
    kMiss,        // `text` is the reason
    kPlainRun,    // the end of a run of the real java
    kRestoredRun  // the end of a run from an image
  };

  Kind kind = Kind::kProgram;
  int64_t count = 1;
  int64_t microseconds = 0;
  std::string text = {};

  [[nodiscard]] std::string line() const;
  // Returns nothing for a damaged line.
  static std::optional<CallEntry> parse(std::string_view line);
};

// No log grows beyond this. zjava shortens one that is half as large.
inline constexpr size_t kLargestCallLog = size_t{128} << 10U;

// Returns the size of the log afterwards, or nothing if the lines could not be added. It never blocks, throws or raises
// a signal.
std::optional<size_t> append_to_call_log(int log, std::string_view lines);

struct TimedRun {
  std::string log;  // the path of an existing call log
  CallEntry::Kind kind = CallEntry::Kind::kPlainRun;
  int64_t started_ns = 0;  // on CLOCK_MONOTONIC

  static TimedRun starting_now(std::string log, CallEntry::Kind kind);
};

// After time_this_run(), the first call of note_end_of_run() adds the run's duration to its log. It ignores failures.
void time_this_run(TimedRun run);
void note_end_of_run();

}  // namespace zygote
