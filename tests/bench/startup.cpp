// These benchmarks measure how long a command takes, from its start until its status and all its output have arrived.

#include <algorithm>
#include <iostream>

#include "base/files.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/support/paths.h"

namespace zygote::testing {
namespace {

constexpr int kHelloRounds = 100;
constexpr int kToolRounds = 5;

std::vector<Runner> java_and_peers(Arena& arena, const Settings& settings) {
  if (!settings.peers) return {arena.java()};
  return {arena.java(), arena.app_cds(), arena.aot_cache(), arena.nailgun()};
}

Row charted(Row row) {
  row.charted = true;
  return row;
}

Row measure_tool(const Tool& tool, const Settings& settings) {
  const std::string measure = tool.name + ", ms";
  if (!tool.installed) return {.measure = measure, .cells = {{Column::kJava, {.problem = kSkipped}}}};
  std::cerr << "  " << tool.name << '\n';
  Arena arena(settings.jdk, tool.class_path, tool.command);
  std::vector<Runner> runners = java_and_peers(arena, settings);
  runners.push_back(arena.zjava());
  runners.push_back(arena.exact());
  runners.push_back(arena.warm());
  return median_row(measure, race(arena.workspace(), runners, settings.rounds.value_or(kToolRounds)));
}

// Returns the source of Inventory.java with a new class name for each round. The class is no longer public, so that its
// file may have any name.
std::string unseen_source(int round) {
  constexpr std::string_view kName = "Inventory";
  constexpr std::string_view kPublic = "public ";
  std::string source = read_file(source_file("tests/workloads/Inventory.java"));
  source.erase(source.find(kPublic), kPublic.size());
  for (size_t at = 0; (at = source.find(kName, at)) != std::string::npos;) {
    source.replace(at, kName.size(), concat("Store", round));
  }
  return source;
}

}  // namespace

Table measure_hello(const Settings& settings) {
  Arena arena(settings.jdk, fixture_jar("bench"), {"Hello"});
  std::vector<Runner> runners = java_and_peers(arena, settings);
  runners.push_back(arena.zjava());
  runners.push_back(arena.exact());
  runners.push_back({.column = Column::kNoOp, .command = {.argv = {installed_file("tests/noop")}}});
  const Results results = race(arena.workspace(), runners, settings.rounds.value_or(kHelloRounds));
  return {charted(median_row("hello, ms", results)), percentile_row("the same, p99", results, 99)};
}

Table measure_spawn(const Settings& settings) {
  Arena arena(settings.jdk, fixture_jar("bench"), {"Hello"});
  const Results results =
      race(arena.workspace(), {arena.java(), arena.exact()}, settings.rounds.value_or(kHelloRounds));
  return {median_row("hello through zygotectl spawn, ms", results), percentile_row("the same, p99", results, 99)};
}

Table measure_tools(const Settings& settings) {
  Table rows;
  for (const Tool& tool : workload_tools()) {
    if (settings.tools.empty() || std::count(settings.tools.begin(), settings.tools.end(), tool.name) > 0) {
      rows.push_back(measure_tool(tool, settings));
    }
  }
  const Table means{geometric_mean(rows, Column::kJava, " tools"),
                    geometric_mean(rows, Column::kWarm, " that allow a warm-up")};
  rows.insert(rows.end(), means.begin(), means.end());
  return rows;
}

// The training runs compile one program. Each timed round then compiles a different program, under a new class name.
Table measure_javac(const Settings& settings) {
  const Arguments arguments{"-d", "out", "Source.java"};
  Arena arena(settings.jdk, fixture_jar("bench"), Arguments{"com.sun.tools.javac.Main"} + arguments);
  const TempDir& folder = arena.workspace().folder();
  folder.write("Source.java", "class Training { int twice(int number) { return 2 * number; } }");
  std::vector<Runner> runners{
      {.command = {.argv = Arguments{settings.jdk.tool("javac")} + arguments, .cwd = folder.path()}},
      arena.drop_in(Arguments{program("zjavac")} + arguments)};
  // Nailgun runs JDK 17's compiler, whose class files differ from those of the others.
  if (settings.peers && settings.jdk.release == 17) runners.push_back(arena.nailgun());
  const Results results = race(arena.workspace(), runners, settings.rounds.value_or(2 * kToolRounds),
                               [&](int round) { folder.write("Source.java", unseen_source(round)); });
  return {charted(median_row("javac on an unseen file, ms", results))};
}

}  // namespace zygote::testing
