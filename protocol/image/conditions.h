#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/image/tables.h"

namespace zygote {

// Describes everything apart from files that a template takes from the machine and from its process, and cannot change
// later. `environment` is the result of boot_environment().
std::vector<Condition> present_conditions(std::span<const std::string> environment);

// A restored app keeps the locale of its checkpoint, whatever its environment says.
inline std::vector<Condition> checkpoint_conditions() { return present_conditions({}); }

// Throws Error, naming the first condition that differs.
void check_conditions(std::span<const Condition> saved, std::span<const Condition> present);

}  // namespace zygote
