#include "runtime/vm/startup_tiers.h"

#include <algorithm>
#include <array>

namespace zygote {

StartupTiers::StartupTiers(std::span<const std::string> vm_options) {
  constexpr auto kSettings = std::to_array<std::pair<std::string_view, intptr_t>>({
      {"Tier3DelayOn", -1},  // any queue of C2's counts as long
      {"Tier2InvokeNotifyFreqLog", 14},
      {"Tier2BackedgeNotifyFreqLog", 17},
  });
  const auto is_about_compilers = [](const std::string& option) {
    const auto mentions = [&option](const char* word) { return option.find(word) != std::string::npos; };
    return option == "-Xcomp" || (option.starts_with("-XX:") && (mentions("Tier") || mentions("Compil")));
  };
  if (std::ranges::any_of(vm_options, is_about_compilers)) return;
  for (const auto& [name, value] : kSettings) {
    const VmFlag flag(name);
    usual_values_.emplace_back(flag, flag.get());
    flag.set(value);
  }
}

void StartupTiers::restore() {
  for (const auto& [flag, value] : usual_values_) flag.set(value);
}

}  // namespace zygote
