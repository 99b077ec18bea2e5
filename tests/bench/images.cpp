// These benchmarks measure what only images do: a first call after a reboot, and a daemon's restart.

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/support/paths.h"

namespace zygote::testing {
namespace {

constexpr int kRoundsWithImage = 7;

Row cold_row(const Settings& settings, const Tool& tool) {
  Arena arena(settings.jdk, tool.class_path, tool.command);
  const std::vector<Runner> runners{arena.java(), arena.zjava()};
  std::vector<std::string> files = arena.files_of_image();
  files.insert(files.end(), {program("zjava"), settings.jdk.java()});
  const Result expected = run(runners.front().command);
  Results times;
  for (int round = 0; round < settings.rounds.value_or(kRoundsWithImage); ++round) {
    for (const Runner& runner : runners) {
      drop_from_page_cache(files);
      const Stopwatch stopwatch;
      const Result result = run(runner.command);
      times[runner.column].values.push_back(stopwatch.milliseconds());
      expect_same(runner, result, expected, times[runner.column]);
      arena.await_templates();
    }
  }
  return median_row(concat(tool.name, " from a cold page cache, ms"), times);
}

// The daemon's log says how long its template took, from the reading of the configuration until it could fork.
double milliseconds_until_ready(const Daemon& daemon) {
  constexpr std::string_view kBeforeTime = " preloaded, after ";
  const std::string log = daemon.log();
  return std::stod(log.substr(log.find(kBeforeTime) + kBeforeTime.size()));
}

// The figure for the boot takes java's column, so that the table shows the ratio to it.
Row restart_row(const Settings& settings, const Tool& tool, Column column) {
  const Arena arena(settings.jdk, tool.class_path, tool.command);
  const Command setting{.cwd = arena.workspace().folder().path()};
  Arguments arguments{"--cache", arena.workspace().folder() / "cache"};
  if (column == Column::kWarm)
    arguments = arguments + Arguments{"--warm-up", join(tool.command, " "), "--warm-up-trust", "full"};
  arguments = arguments + arena.daemon_arguments();
  Results times;
  times[Column::kJava].values.push_back(milliseconds_until_ready(Daemon(settings.jdk, arguments, setting)));
  for (int round = 0; round < settings.rounds.value_or(kRoundsWithImage); ++round) {
    const Daemon daemon(settings.jdk, arguments, setting);
    if (daemon.log().find("restored from") == std::string::npos) throw Error("no image was restored:\n" + daemon.log());
    times[column].values.push_back(milliseconds_until_ready(daemon));
  }
  const char* const kind = column == Column::kWarm ? "warm" : "exact";
  return median_row(concat("a daemon's ", kind, " template for ", tool.name, ": boot, and restore, ms"), times);
}

Tool hello_tool() { return {.name = "hello", .class_path = fixture_jar("bench"), .command = {"Hello"}}; }

}  // namespace

void drop_from_page_cache(const std::vector<std::string>& files) {
  for (const std::string& path : files) {
    const UniqueFd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    ::fdatasync(file.get());
    ::posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
  }
}

Table measure_cold_cache(const Settings& settings) {
  return {cold_row(settings, hello_tool()), cold_row(settings, installed_tool("saxon"))};
}

Table measure_restart(const Settings& settings) {
  return {restart_row(settings, hello_tool(), Column::kExact),
          restart_row(settings, installed_tool("saxon"), Column::kExact),
          restart_row(settings, installed_tool("saxon"), Column::kWarm)};
}

}  // namespace zygote::testing
