#pragma once

#include <span>
#include <string>

namespace zygote {

// What one run of a warm-up's command gave.
struct RunOutcome {
  std::string output;
  std::string errors;
  std::string end;
};

// Shows where the warm runs differ from the exact ones, or returns an empty string. A word such as a timestamp does not
// count if it varies both among the exact runs and among the warm ones.
std::string show_difference(std::span<const RunOutcome> exact, std::span<const RunOutcome> warm);

}  // namespace zygote
