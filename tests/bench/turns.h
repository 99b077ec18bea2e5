#pragma once

#include <array>

#include "tests/support/command.h"

namespace zygote::testing {

struct TimedResult {
  Result result;
  double milliseconds = 0;
};

// A shared machine's speed changes by a tenth within seconds, which hides small differences between two long runs. So
// this lets two JVMs take short turns, and stops the one whose turn it is not. Each time is the sum of a JVM's turns.
std::array<TimedResult, 2> run_in_turns(const std::array<Command, 2>& commands);

}  // namespace zygote::testing
