#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zygote::testing {

// A parser, with the properties that must hold for any input. libFuzzer and the seeded unit test both drive these.
struct FuzzTarget {
  std::string name;
  // Throws Error if the parser refuses the input. Any other exception is a defect.
  void (*run)(std::string_view input);
  std::vector<std::string> seeds;  // inputs that it accepts
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace zygote::testing
