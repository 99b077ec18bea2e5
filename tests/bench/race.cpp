#include "tests/bench/race.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <thread>

#include "base/text.h"

namespace zygote::testing {

Results race(const Workspace& workspace, const std::vector<Runner>& runners, int rounds,
             const std::function<void(int round)>& prepare) {
  Results results;
  for (const Runner& runner : runners) results[runner.column].problem = runner.problem;
  workspace.take_output();  // discards the files that the training runs wrote
  std::vector<Runner> order = runners;
  std::mt19937 random(1);
  for (int round = 0; round < rounds; ++round) {
    if (prepare) prepare(round);
    std::shuffle(order.begin(), order.end(), random);
    std::map<Column, Result> outcomes;
    for (const Runner& runner : order) {
      if (!results[runner.column].problem.empty()) continue;
      std::this_thread::sleep_for(kPauseBetweenRuns);
      const Stopwatch stopwatch;
      Result& outcome = outcomes[runner.column] = run(runner.command);
      results[runner.column].values.push_back(stopwatch.milliseconds());
      outcome.out += workspace.take_output();
    }
    Result expected = outcomes.at(runners.front().column);
    expected.wait_status = 0;  // a run that fails is wrong even if java fails in the same way
    for (const Runner& runner : runners) {
      if (!outcomes.contains(runner.column)) continue;
      expect_same(runner, outcomes[runner.column], runner.column == Column::kNoOp ? Result{} : expected,
                  results[runner.column]);
    }
  }
  return results;
}

void expect_same(const Runner& runner, const Result& actual, const Result& expected, Samples& samples) {
  if (actual == expected || !samples.problem.empty()) return;
  std::cerr << runner.command << "\ngave " << actual << "instead of " << expected;
  samples.problem = kWrongOutput;
}

double percentile(std::vector<double> values, int percent) {
  std::sort(values.begin(), values.end());
  return values.at((values.size() * static_cast<size_t>(percent) + 99) / 100 - 1);
}

Row percentile_row(std::string measure, const Results& results, int percent) {
  Row row{.measure = std::move(measure)};
  for (const auto& [column, samples] : results) {
    row.cells[column] = {.value = samples.problem.empty() ? percentile(samples.values, percent) : 0,
                         .problem = samples.problem};
  }
  return row;
}

Row median_row(std::string measure, const Results& results) { return percentile_row(std::move(measure), results, 50); }

Row geometric_mean(Table rows, Column required, std::string_view which) {
  std::erase_if(rows, [&](const Row& row) { return !row.has_figure(required); });
  Row mean{.measure = concat(rows.size(), which, ", geometric mean, ms"), .charted = !rows.empty()};
  for (const Column column : kColumns) {
    const auto has_figure = [&](const Row& row) { return row.has_figure(column); };
    if (rows.empty() || !std::all_of(rows.begin(), rows.end(), has_figure)) continue;
    double logarithms = 0;
    for (const Row& row : rows) logarithms += std::log(row.cells.at(column).value);
    mean.cells[column].value = std::exp(logarithms / static_cast<double>(rows.size()));
  }
  return mean;
}

}  // namespace zygote::testing
