#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "tests/bench/arena.h"

namespace zygote::testing {

// This pause lets a server finish the work that it does after a request. That work would otherwise slow down the next
// runner.
inline constexpr std::chrono::milliseconds kPauseBetweenRuns{25};

class Stopwatch {
 public:
  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Samples {
  std::vector<double> values;
  std::string_view problem;
};

using Results = std::map<Column, Samples>;

// Times whole commands, in milliseconds. Each round shuffles the runners and runs each of them once. The first runner
// in `runners` must be plain java. A runner whose status, output or files differ from java's is marked with
// kWrongOutput and not run again.
Results race(const Workspace& workspace, const std::vector<Runner>& runners, int rounds,
             const std::function<void(int round)>& prepare = {});

// If the two results differ, prints both and marks the samples with kWrongOutput.
void expect_same(const Runner& runner, const Result& actual, const Result& expected, Samples& samples);

// Returns the percentile by the nearest-rank method, so the result is always one of the values.
double percentile(std::vector<double> values, int percent);

// Returns a row in which each cell is that percentile of its column's samples.
Row percentile_row(std::string measure, const Results& results, int percent);
Row median_row(std::string measure, const Results& results);

// Returns each column's geometric mean over the rows that have a figure in the column `required`. A column gets a mean
// only if it has a figure in all of those rows.
Row geometric_mean(Table rows, Column required, std::string_view which);

}  // namespace zygote::testing
