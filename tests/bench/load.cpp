// These benchmarks measure zygote under load: with many clients at once, and with many running apps.

#include <future>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/support/paths.h"
#include "tests/support/proc.h"

namespace zygote::testing {
namespace {

constexpr int kClients = 8;
constexpr double kBurstMilliseconds = 2000;
constexpr std::chrono::seconds kIdlePeriod{5};

// Has kClients threads each run the command over and over. Adds the time of each run to `latencies`, and returns the
// number of runs per second.
double burst(const Runner& runner, const Result& expected, Samples& latencies) {
  const size_t runs_before = latencies.values.size();
  std::mutex mutex;
  const Stopwatch whole;
  const auto client = [&] {
    while (whole.milliseconds() < kBurstMilliseconds) {
      const Stopwatch one;
      const Result result = run(runner.command);
      const double milliseconds = one.milliseconds();
      const std::scoped_lock lock(mutex);
      latencies.values.push_back(milliseconds);
      expect_same(runner, result, expected, latencies);
    }
  };
  std::array<std::future<void>, kClients> clients;
  for (std::future<void>& each : clients) each = std::async(std::launch::async, client);
  for (std::future<void>& each : clients) each.get();
  return static_cast<double>(latencies.values.size() - runs_before) * 1000 / whole.milliseconds();
}

Row rate_row(std::string measure, const Results& results) {
  Row row = median_row(std::move(measure), results);
  row.higher_is_better = true;
  return row;
}

Row idle_row(const Daemon& daemon) {
  daemon.await_stopped_spares();
  const std::vector<pid_t> family = with_children(daemon.pid());
  std::chrono::duration<double, std::milli> used{};
  for (const pid_t pid : family) used -= cpu_time(pid);
  std::this_thread::sleep_for(kIdlePeriod);
  for (const pid_t pid : family) used += cpu_time(pid);
  return {.measure = concat("CPU of an idle daemon and its spares in ", kIdlePeriod.count(), " s, ms"),
          .cells = {{Column::kExact, {.value = used.count()}}}};
}

}  // namespace

Table measure_clients(const Settings& settings) {
  Arena arena(settings.jdk, fixture_jar("bench"), {"Hello"});
  const std::vector<Runner> runners{arena.java(), arena.zjava(), arena.exact()};
  const Result expected{.out = output_of(arena.java().command)};
  Results rates;
  Results latencies;
  for (int round = 0; round < settings.rounds.value_or(3); ++round) {
    for (const Runner& runner : runners) {
      rates[runner.column].values.push_back(burst(runner, expected, latencies[runner.column]));
      rates[runner.column].problem = latencies[runner.column].problem;
    }
  }
  return {rate_row(concat("hellos from ", kClients, " clients, per second"), rates),
          percentile_row("the same, p99, ms", latencies, 99)};
}

Table measure_crowd(const Settings& settings) {
  Arena arena(settings.jdk, fixture_jar("bench"), {"Hello"});
  const std::vector<Runner> runners{arena.java(), arena.exact()};
  const int rounds = settings.rounds.value_or(50);
  Table rows{median_row("hello with no other child, ms", race(arena.workspace(), runners, rounds)),
             idle_row(arena.last_daemon())};

  // A shell starts one Sleeper for each line that it reads, so that this process need not keep track of them. This
  // process forks the commands that it times, and those forks would be slower if it grew.
  auto [sleepers_input, keeps_asleep] = unix_socket_pair();
  Process shell({.argv = Arguments{"sh", "-c", R"(while read -r _; do "$@" <&3 || echo failed & done; wait)", "sh"} +
                         arena.last_daemon().spawn("Sleeper").argv,
                 .descriptors = {{3, sleepers_input.get()}}});
  for (int i = 0; i < settings.crowd; ++i) {
    shell.write("\n");
    if (shell.read_line() != "asleep") throw Error(concat("child ", i + 1, " did not start: ", shell.err()));
  }
  rows.insert(rows.begin() + 1, median_row(concat("the same, with ", settings.crowd, " live children"),
                                           race(arena.workspace(), runners, rounds)));
  keeps_asleep.reset();
  shell.close_input();
  if (shell.wait().out.find("failed") != std::string::npos) throw Error("a live child failed: " + shell.err());
  return rows;
}

}  // namespace zygote::testing
