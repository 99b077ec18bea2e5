// These benchmarks start real tools by their own scripts, as a user does after `eval "$(zygotectl env)"`.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/bench/script_arena.h"

namespace zygote::testing {
namespace {

constexpr int kScriptRounds = 3;
constexpr int kTestClasses = 30;
constexpr int kTestRounds = 1;  // A round already adds up 30 JVMs.

Row skipped(std::string measure) {
  return {.measure = std::move(measure), .cells = {{Column::kJava, {.problem = kSkipped}}}};
}

// A builder must not slow down the runs that are timed.
Row time_runners(std::string measure, const ScriptArena& arena, const std::vector<Runner>& runners, int rounds) {
  const Results results = race(arena.workspace(), runners, rounds, [&](int /*round*/) { arena.await_builders(); });
  return median_row(std::move(measure), results);
}

Row measure_script(const ShippedTool& tool, const Settings& settings) {
  const std::optional<Jdk> jdk = find_jdk(tool.release);
  const std::string measure = concat(tool.name, " by its script, JDK ", tool.release, ", ms");
  if (!jdk || !std::filesystem::exists(tool.command.front())) return skipped(measure);
  std::cerr << "  " << tool.name << '\n';
  const ScriptArena arena(*jdk);
  std::vector<Runner> runners{arena.java(tool.command), arena.zjava(tool.command)};
  arena.train(tool.command);
  if (settings.peers) runners.push_back(arena.jdk_cache(tool.command));
  return time_runners(measure, arena, runners, settings.rounds.value_or(kScriptRounds));
}

void write_test_classes(const TempDir& project) {
  constexpr std::string_view kName = "LoansTest";
  const std::string source = read_file(project / concat(kName, ".txt"));
  for (int number = 1; number <= kTestClasses; ++number) {
    const std::string name = concat("Loans", number, "Test");
    project.write(concat("src/test/java/library/", name, ".java"),
                  std::string(source).replace(source.find(kName), kName.size(), name));
  }
}

// Stops the daemon that Gradle has started in the arena's home folder.
class GradleDaemon {
 public:
  GradleDaemon(const ScriptArena& arena, const std::string& gradle) : stop_(arena.java({gradle, "--stop"}).command) {}
  GradleDaemon(const GradleDaemon&) = delete;
  GradleDaemon& operator=(const GradleDaemon&) = delete;
  ~GradleDaemon() {
    try {
      output_of(stop_);
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
    }
  }

 private:
  Command stop_;
};

}  // namespace

std::vector<ShippedTool> shipped_tools() {
  std::vector<ShippedTool> tools;
  for (const Arguments& fields : read_table("tests/workloads/shipped.tsv")) {
    const bool is_debians = fields.at(1) == "Debian";
    tools.push_back({.name = fields.at(0), .release = is_debians ? 17 : 25, .command = split(fields.at(2), ' ')});
    tools.back().command.front().insert(0, concat(is_debians ? "/usr" : conda_prefix(), "/bin/"));
  }
  return tools;
}

Table measure_shipped_tools(const Settings& settings) {
  Table rows;
  for (const ShippedTool& tool : shipped_tools()) {
    if (settings.tools.empty() || std::ranges::count(settings.tools, tool.name) > 0) {
      rows.push_back(measure_script(tool, settings));
    }
  }
  rows.push_back(geometric_mean(rows, Column::kJava, " tools by their scripts"));
  return rows;
}

// Both ways share one daemon, which runs under plain java and has compiled the tests.
Table measure_test_jvms(const Settings& settings) {
  const std::string gradle = conda_prefix() + "/bin/gradle";
  const std::string measure = concat("gradle test, ", kTestClasses, " classes with a JVM each");
  if (!std::filesystem::exists(gradle)) return {skipped(measure + ", ms")};
  const ScriptArena arena(settings.jdk);
  write_test_classes(arena.workspace().folder());
  const GradleDaemon daemon(arena, gradle);

  Table rows;
  for (const bool has_coverage : {false, true}) {
    Arguments all{gradle, "--offline", "--quiet", "test", "--rerun"};
    if (has_coverage) all.emplace_back("-Pcoverage");
    const Arguments one = all + Arguments{"--tests", "Loans1Test"};
    output_of(arena.java(one).command);
    arena.train(one);
    rows.push_back(time_runners(concat(measure, has_coverage ? ", JaCoCo" : "", ", ms"), arena,
                                {arena.java(all), arena.zjava(all)}, settings.rounds.value_or(kTestRounds)));
  }
  return rows;
}

}  // namespace zygote::testing
