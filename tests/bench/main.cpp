#include <sys/utsname.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/support/tools.h"

namespace zygote::testing {
namespace {

struct Measure {
  const char* name;
  Table (*take)(const Settings&);
};

constexpr Measure kMeasures[] = {
    {"hello", measure_hello},         {"spawn", measure_spawn},
    {"cold", measure_cold_cache},     {"restart", measure_restart},
    {"tools", measure_tools},         {"shipped", measure_shipped_tools},
    {"test-jvms", measure_test_jvms}, {"javac", measure_javac},
    {"memory", measure_memory},       {"board", measure_board},
    {"clients", measure_clients},     {"compute", measure_compute},
    {"crowd", measure_crowd},         {"checkpoints", measure_checkpoints},
};

template <class Range>
std::vector<std::string> names_of(const Range& items) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

std::string describe_machine(const Jdk& jdk) {
  utsname system{};
  ::uname(&system);
  return concat("JDK ", jdk.release, ", Linux ", system.release, ", ", system.machine, ", ",
                std::thread::hardware_concurrency(), " cores. Medians unless named; (Nx) is N times better than the ",
                "row's first figure.\n\n");
}

// Returns false if zygote or plain java gave the wrong output, which fails the benchmark. Wrong output from a peer,
// such as Nailgun, is only shown in the table.
bool is_sound(const Row& row) {
  return std::none_of(row.cells.begin(), row.cells.end(), [](const auto& entry) {
    const auto& [column, cell] = entry;
    return cell.problem == kWrongOutput &&
           (column == Column::kJava || column == Column::kImage || column == Column::kExact || column == Column::kWarm);
  });
}

int run_benchmark(int argc, char** argv) {
  Settings settings;
  std::vector<std::string> chosen = names_of(kMeasures);
  int release = default_jdk().release;
  std::string chart;

  CLI::App app("Measures zygote beside plain java and its peers, checks every output, and prints a Markdown table.",
               "./dev bench");
  app.option_defaults()->always_capture_default();
  app.add_option("measures", chosen, "What to measure")->check(CLI::IsMember(names_of(kMeasures)));
  const CLI::Option* jdk_option =
      app.add_option("--jdk", release,
                     "The JDK release. Without it compute uses 17 and 25; Nailgun always uses 17, the AOT cache 25, "
                     "and each shipped tool its own");
  app.add_option("--rounds", settings.rounds, "Rounds of each timed measure")->check(CLI::PositiveNumber);
  app.add_option("--tool", settings.tools, "Only these tools")
      ->check(CLI::IsMember(names_of(workload_tools()) + names_of(shipped_tools())));
  app.add_flag("--peers,!--no-peers", settings.peers, "Whether to time AppCDS, the AOT cache and Nailgun too");
  app.add_option("--job", settings.jobs, "Only these compute jobs");
  app.add_option("--compute-seconds", settings.job_seconds, "Lengths of each compute job, under plain java")
      ->check(CLI::PositiveNumber);
  app.add_option("--most-rounds", settings.most_rounds, "Rounds of a compute job that stays more than 3% slower")
      ->check(CLI::PositiveNumber);
  app.add_option("--services", settings.services, "HTTP services whose memory is added up")->check(CLI::PositiveNumber);
  app.add_option("--traffic-seconds", settings.traffic_seconds, "How long the board's services get requests")
      ->check(CLI::PositiveNumber);
  app.add_option("--crowd", settings.crowd, "Live children beside which a spawn is timed")->check(CLI::PositiveNumber);
  app.add_option("--chart", chart, "Also write an SVG chart to this file");
  app.footer(
      "Examples:\n  ./dev bench hello spawn\n  ./dev bench tools --tool saxon --jdk 25 --no-peers\n"
      "  ./dev bench shipped --tool maven pmd --rounds 1\n"
      "  ./dev bench compute --job streams modpow --compute-seconds 0.3 3 --jdk 17");
  CLI11_PARSE(app, argc, argv);

  const std::optional<Jdk> jdk = find_jdk(release);
  if (!jdk) throw Error(concat("JDK ", release, " is not installed"));
  settings.jdk = *jdk;
  if (jdk_option->count() > 0) settings.job_releases = {release};

  Table table;
  bool complete = true;
  for (const Measure& measure : kMeasures) {
    if (std::count(chosen.begin(), chosen.end(), measure.name) == 0) continue;
    std::cerr << "Measuring " << measure.name << '\n';
    try {
      const Table rows = measure.take(settings);
      table.insert(table.end(), rows.begin(), rows.end());
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
      table.push_back({.measure = concat(measure.name, ": FAILED")});
      complete = false;
    }
  }
  std::cout << describe_machine(settings.jdk) << to_markdown(table);
  if (!chart.empty()) replace_file(chart, to_svg(table), 0644);
  return complete && std::all_of(table.begin(), table.end(), is_sound) ? 0 : 1;
}

}  // namespace
}  // namespace zygote::testing

int main(int argc, char** argv) {
  try {
    return zygote::testing::run_benchmark(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "benchmark: " << error.what() << '\n';
    return 1;
  }
}
