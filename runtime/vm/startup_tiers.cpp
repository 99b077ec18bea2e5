#include "runtime/vm/startup_tiers.h"

#include <algorithm>

namespace zygote {
namespace {

bool is_about_compilers(const std::string& option) {
  const auto mentions = [&option](const char* word) { return option.find(word) != std::string::npos; };
  return option == "-Xcomp" || (option.starts_with("-XX:") && (mentions("Tier") || mentions("Compil")));
}

}  // namespace

StartupTiers::StartupTiers(std::span<const std::string> vm_options)
    : is_enabled_(std::ranges::none_of(vm_options, is_about_compilers)) {}

void StartupTiers::favour_quick_code() {
  set("Tier3DelayOn", -1);  // any queue of C2's counts as long
  // Powers of two, of the calls or turns of a loop after which that code asks to be profiled.
  set("Tier2InvokeNotifyFreqLog", 14);
  set("Tier2BackedgeNotifyFreqLog", 17);
}

void StartupTiers::put_off_profiling() {
  set("Tier2InvokeNotifyFreqLog", 17);
  set("Tier2BackedgeNotifyFreqLog", 20);
}

void StartupTiers::put_off_optimizing() {
  set("Tier4InvocationThreshold", 50'000);
  set("Tier4CompileThreshold", 150'000);
  set("Tier4BackEdgeThreshold", 400'000);
}

void StartupTiers::set(std::string_view flag, intptr_t value) {
  if (!is_enabled_) return;
  const VmFlag found(flag);
  usual_values_.try_emplace(flag, found, found.get());
  found.set(value);
}

void StartupTiers::restore() {
  for (const auto& [name, usual] : usual_values_) usual.first.set(usual.second);
}

}  // namespace zygote
