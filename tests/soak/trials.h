#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <random>

#include "tests/isolation/subject_rig.h"

namespace zygote::testing {

struct Trial {
  SpawnRequest request;
  std::string output;  // the expected output; an app that ran twice would print it twice
  std::optional<int> status = 0;
  Outcome outcome = Outcome::kExited;
};

// Chooses what an app is to do.
Trial choose_trial(std::mt19937& random);

struct TrialRules {
  std::chrono::seconds timeout;
  std::function<bool(pid_t)> was_killed_on_purpose;
  // This is called when an app ran past the timeout because it was short of CPU time, but did end.
  std::function<void()> note_starved;
};

// Spawns one app, and checks its output and status. `number` seeds the random choice of what the app does. Throws Error
// if the result is wrong or the app hangs.
void run_trial(const SubjectRig& rig, uint32_t number, const TrialRules& rules);

}  // namespace zygote::testing
