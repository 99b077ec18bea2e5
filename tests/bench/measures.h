#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/bench/table.h"
#include "tests/support/command.h"
#include "tests/support/jdk.h"

namespace zygote::testing {

struct Settings {
  Jdk jdk;
  std::optional<int> rounds;       // if this is unset, each measure uses its own default
  std::vector<std::string> tools;  // empty means all tools
  bool peers = true;
  std::vector<std::string> jobs;  // empty means all compute jobs
  std::vector<double> job_seconds{0.3, 3, 20};
  std::vector<int> job_releases{17, 25};
  // A compute job that looks slower under zjava gets up to this many rounds. If this is unset, the limit depends on the
  // job's length.
  std::optional<int> most_rounds;
  int services = 30;
  int traffic_seconds = 120;
  int crowd = 500;
};

// startup.cpp
Table measure_hello(const Settings& settings);
Table measure_spawn(const Settings& settings);
Table measure_tools(const Settings& settings);
Table measure_javac(const Settings& settings);

// shipped.cpp
struct ShippedTool {
  std::string name;
  int release = 0;    // of its JDK
  Arguments command;  // its script and the arguments
};
std::vector<ShippedTool> shipped_tools();
Table measure_shipped_tools(const Settings& settings);
Table measure_test_jvms(const Settings& settings);

// images.cpp
// This needs no privilege. Pages that some process has mapped stay, such as those of the C library.
void drop_from_page_cache(const std::vector<std::string>& files);
Table measure_cold_cache(const Settings& settings);
Table measure_restart(const Settings& settings);

// checkpoints.cpp
Table measure_checkpoints(const Settings& settings);

// memory.cpp
Table measure_memory(const Settings& settings);

// board.cpp
Table measure_board(const Settings& settings);

// compute.cpp
Table measure_compute(const Settings& settings);

// load.cpp
Table measure_clients(const Settings& settings);
Table measure_crowd(const Settings& settings);

}  // namespace zygote::testing
