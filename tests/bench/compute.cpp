// This benchmark checks that ordinary code runs as fast in an app as under java, even though the template has compiled
// the JDK's code to favor a fast start.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/bench/turns.h"
#include "tests/support/paths.h"

namespace zygote::testing {
namespace {

constexpr double kLowestGoodRatio = 0.97;
constexpr double kLongestCalibrationSeconds = 3;
// Only a long job takes turns. G1 counts the time that it was stopped as time without collections, and so grows its
// heap more slowly, which matters in the first seconds.
constexpr double kSecondsOfLongJob = 10;
constexpr std::string_view kTrainingTool = "checkstyle";
// A template compiles the JDK's code only if it has more than 600 classes. The more classes it has, the more of that
// code it compiles.
constexpr uint64_t kClassesOfLargeTemplate = 1500;

struct Rounds {
  int least = 0;
  int most = 0;
};

Rounds rounds_for(double seconds, const Settings& settings) {
  const Rounds usual = seconds < 1 ? Rounds{5, 21} : (seconds < kSecondsOfLongJob ? Rounds{3, 9} : Rounds{1, 3});
  const int least = settings.rounds.value_or(usual.least);
  return {least, settings.most_rounds.value_or(std::max(least, usual.most))};
}

// A contest holds the times of java and zjava for one job, at one length and on one JDK.
struct Contest {
  std::string job;
  double seconds = 0;
  Results times;

  [[nodiscard]] Row row() const { return median_row(fmt::format("{}, {:g} s", job, seconds), times); }
  // Returns java's time divided by zjava's, or 0 if a run gave the wrong output.
  [[nodiscard]] double ratio() const { return row().gain(Column::kImage); }
};

// Formats the contest's ratio, followed by the lowest and highest ratios of single rounds and the number of rounds.
std::string describe_ratio(const Contest& contest) {
  if (contest.ratio() == 0) return std::string(kWrongOutput);
  std::vector<double> ratios = contest.times.at(Column::kJava).values;
  std::ranges::transform(ratios, contest.times.at(Column::kImage).values, ratios.begin(), std::divides());
  if (ratios.size() == 1) return fmt::format("{:.2f}", contest.ratio());
  const auto [lowest, highest] = std::ranges::minmax(ratios);
  return fmt::format("{:.2f} ({:.2f}-{:.2f} in {})", contest.ratio(), lowest, highest, ratios.size());
}

// Estimates how many units of work a job completes under plain java in a given time. The estimate comes from one run,
// in which the job prints a line after each unit.
class Calibration {
 public:
  Calibration(const Command& reporting_job, double seconds) {
    const Stopwatch stopwatch;
    Process process(reporting_job);
    while (ends_.size() < 2 || ends_.back() < seconds) {
      process.read_line();
      ends_.push_back(stopwatch.milliseconds() / 1000);
    }
  }

  // For a time longer than the measured run, this assumes that the job keeps the pace of the run's second half, when
  // the JIT had compiled most of its code.
  [[nodiscard]] int64_t units_in(double seconds) const {
    const int64_t done = std::max<int64_t>(std::ranges::upper_bound(ends_, seconds) - ends_.begin(), 1);
    if (seconds <= ends_.back()) return done;
    const size_t last_half = ends_.size() / 2;
    const double pace = static_cast<double>(last_half) / (ends_.back() - ends_[ends_.size() - 1 - last_half]);
    return done + std::llround(pace * (seconds - ends_.back()));
  }

 private:
  std::vector<double> ends_;  // when each unit ended, in seconds from the start of the command
};

// Runs the jobs on one JDK, both under java and from an image that was trained by running a large tool.
class Track {
 public:
  // The jobs' jar comes first on the class path, so that plain java does not open any of the tool's jars.
  Track(const Jdk& jdk, const Tool& tool)
      : arena_(jdk, concat(fixture_jar("bench"), ':', tool.class_path), tool.command),
        runners_{arena_.java(), arena_.zjava()} {
    await_large_template();
    for (Runner& runner : runners_) runner.command.argv.resize(runner.command.argv.size() - tool.command.size());
  }

  [[nodiscard]] std::vector<std::string> jobs() const {
    return split(trim(output_of(compute(runners_.front(), {}))), '\n');
  }

  [[nodiscard]] Calibration calibrate(const std::string& job, double seconds) const {
    return {compute(runners_.front(), {job, concat(std::numeric_limits<int64_t>::max()), "progress"}), seconds};
  }

  // A job gets more than `rounds.least` rounds only while it looks slower under zjava. The result includes every round
  // that was run.
  Contest race(const std::string& job, double seconds, int64_t units, Rounds rounds) {
    Contest contest{.job = job, .seconds = seconds};
    for (int round = 0; round < rounds.most; ++round) {
      run_round({job, concat(units)}, seconds >= kSecondsOfLongJob, contest.times);
      const double ratio = contest.ratio();
      if (ratio == 0 || (round + 1 >= rounds.least && ratio >= kLowestGoodRatio)) break;
    }
    return contest;
  }

 private:
  static TimedResult run_whole(const Command& command) {
    const Stopwatch stopwatch;
    Result result = run(command);
    return {std::move(result), stopwatch.milliseconds()};
  }

  static Command compute(const Runner& runner, const Arguments& arguments) {
    Command command = runner.command;
    command.argv = command.argv + Arguments{"Compute"} + arguments;
    return command;
  }

  void run_round(const Arguments& arguments, bool takes_turns, Results& times) {
    zjava_goes_first_ = !zjava_goes_first_;
    const std::array order{runners_.at(zjava_goes_first_ ? 1 : 0), runners_.at(zjava_goes_first_ ? 0 : 1)};
    const std::array commands{compute(order[0], arguments), compute(order[1], arguments)};
    const std::array<TimedResult, 2> ends =
        takes_turns ? run_in_turns(commands) : std::array{run_whole(commands[0]), run_whole(commands[1])};
    await_large_template();
    std::map<Column, Result> outcomes;
    for (size_t index = 0; index < order.size(); ++index) {
      outcomes[order.at(index).column] = ends.at(index).result;
      times[order.at(index).column].values.push_back(ends.at(index).milliseconds);
    }
    Result expected = outcomes.at(Column::kJava);
    expected.wait_status = 0;  // a run that fails is wrong even if java fails in the same way
    for (const Runner& runner : runners_) {
      expect_same({.command = compute(runner, arguments)}, outcomes.at(runner.column), expected, times[runner.column]);
    }
  }

  // zjava keeps adding the jobs' classes to its profile, and may then rebuild the image in the background. That
  // would slow down whichever run came next.
  void await_large_template() const {
    const std::vector<uint64_t> classes = arena_.await_templates();
    if (classes.size() != 1) throw Error(concat("zjava has ", classes.size(), " templates instead of the trained one"));
    if (classes.front() < kClassesOfLargeTemplate) {
      throw Error(concat("the trained template has only ", classes.front(), " classes, and needs ",
                         kClassesOfLargeTemplate, " to have compiled much of the JDK"));
    }
  }

  Arena arena_;
  std::array<Runner, 2> runners_;  // the commands of java and zjava, without the main class and its arguments
  bool zjava_goes_first_ = false;
};

std::vector<std::string> chosen_jobs(const std::vector<std::string>& known, const Settings& settings) {
  for (const std::string& job : settings.jobs) {
    if (std::ranges::count(known, job) == 0) throw Error(concat(job, " is not one of the jobs: ", join(known, ", ")));
  }
  return settings.jobs.empty() ? known : settings.jobs;
}

// Returns the contests grouped by job, with one for each length.
std::vector<Contest> race_jobs(const Jdk& jdk, const Settings& settings) {
  Track track(jdk, installed_tool(kTrainingTool));
  const double calibration_seconds = std::min(std::ranges::max(settings.job_seconds), kLongestCalibrationSeconds);
  std::vector<Contest> contests;
  for (const std::string& job : chosen_jobs(track.jobs(), settings)) {
    const Calibration calibration = track.calibrate(job, calibration_seconds);
    for (const double seconds : settings.job_seconds) {
      const int64_t units = calibration.units_in(seconds);
      const Contest& contest = contests.emplace_back(track.race(job, seconds, units, rounds_for(seconds, settings)));
      std::cerr << fmt::format("  JDK {}, {} {}: java takes {:.0f} ms, ratio {}\n", jdk.release, job, units,
                               contest.row().cells.at(Column::kJava).value, describe_ratio(contest));
    }
  }
  return contests;
}

std::string ratio_table(const std::vector<Contest>& contests, int release, const std::vector<double>& lengths) {
  std::vector<Line> lines{{concat("Job on JDK ", release)}};
  for (const double seconds : lengths) lines.front().push_back(fmt::format("{:g} s", seconds));
  for (const Contest& contest : contests) {
    if (lines.back().size() == lines.front().size()) lines.push_back({contest.job});
    lines.back().push_back(describe_ratio(contest));
  }
  return to_markdown(lines);
}

// Compares consecutive rounds of plain java, to show how large a difference can be mere noise.
std::string describe_noise(const std::vector<Contest>& contests) {
  std::vector<double> changes;
  for (const Contest& contest : contests) {
    const std::vector<double>& times = contest.times.at(Column::kJava).values;
    for (size_t i = 1; i < times.size(); ++i) changes.push_back(100 * std::abs(times[i] / times[i - 1] - 1));
  }
  if (changes.empty()) return "No job had a second round, so the noise is unknown.";
  return fmt::format("From one round to the next, java's own time changed by {:.1f}% (median) and {:.1f}% (p90).",
                     percentile(changes, 50), percentile(changes, 90));
}

Row worst_row(const std::vector<Contest>& contests, int release, const Settings& settings) {
  Row row = std::ranges::min(contests, {}, &Contest::ratio).row();
  row.measure = concat("the worst compute job on JDK ", release, " (", row.measure, "), ms");
  const auto slower = std::ranges::count_if(contests, [](const Contest& c) { return c.ratio() < kLowestGoodRatio; });
  row.details = fmt::format(
      "{}\nEach is java's time over zjava's (the range of single rounds, and their number); {} of {} are below "
      "{}.\n{}\n",
      ratio_table(contests, release, settings.job_seconds), slower, contests.size(), kLowestGoodRatio,
      describe_noise(contests));
  return row;
}

}  // namespace

Table measure_compute(const Settings& settings) {
  Table rows;
  for (const int release : settings.job_releases) {
    const std::optional<Jdk> jdk = find_jdk(release);
    rows.push_back(jdk ? worst_row(race_jobs(*jdk, settings), release, settings)
                       : Row{.measure = concat("compute jobs on JDK ", release),
                             .cells = {{Column::kJava, {.problem = kSkipped}}}});
  }
  return rows;
}

}  // namespace zygote::testing
