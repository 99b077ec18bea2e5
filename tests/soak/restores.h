#pragma once

#include <cstdint>
#include <string>

#include "tests/support/jdk.h"

namespace zygote::testing {

// Runs many apps through zjava, while their image is now and then deleted, damaged or made to look stale.
struct RestoreSoak {
  Jdk jdk;
  std::string collector;
  uint32_t count = 0;
  uint32_t clients = 0;
  uint32_t seed = 0;

  // Returns whether every app was restored, gave the right result and did not hang.
  [[nodiscard]] bool run() const;
};

}  // namespace zygote::testing
