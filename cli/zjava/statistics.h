#pragma once

// Writes and adds up this user's call logs. protocol/image/call_log.h gives their format.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/image/call_log.h"

namespace zygote {

// Adds an entry to the program's log, and returns the path of that. If it cannot, the call goes uncounted.
std::optional<std::string> log_call(const std::string& program, CallEntry entry);

struct RunTimes {
  int64_t runs = 0;
  int64_t microseconds = 0;

  [[nodiscard]] std::optional<int64_t> mean() const;
};

struct ProgramStatistics {
  using Counts = std::map<std::string, int64_t>;

  std::string program;
  Counts hits_by_key;
  Counts misses_by_reason;
  RunTimes plain;
  RunTimes restored;

  [[nodiscard]] int64_t hits() const;
  [[nodiscard]] int64_t misses() const;
  [[nodiscard]] int64_t calls() const { return hits() + misses(); }
  // Supposes that each run from an image would have taken as long as the mean plain run. Returns nothing until both
  // kinds of run have been timed.
  [[nodiscard]] std::optional<int64_t> saved_microseconds() const;
};

// The program with the most calls comes first. These two throw Error if there can be no folder for the logs.
std::vector<ProgramStatistics> read_statistics();
void clear_statistics();

}  // namespace zygote
