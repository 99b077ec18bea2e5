#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "init/rc/property_syntax.h"
#include "init/rc/script.h"

namespace zygote::init {

// The hard limit that the memcg.limit_* options come to. As on Android, a property that is set wins over the rest.
std::optional<uint64_t> memory_limit(const MemorySpec& memory, const PropertyLookup& lookup);

// Makes the cgroup, of version 1 or 2, and sets its limits. Throws Error for one that it cannot enforce.
void prepare_memory_cgroup(const std::string& folder, const MemorySpec& memory, std::optional<uint64_t> limit);

}  // namespace zygote::init
