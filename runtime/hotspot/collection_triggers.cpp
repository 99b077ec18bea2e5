#include "runtime/hotspot/collection_triggers.h"

#include <algorithm>
#include <array>

#include "runtime/hotspot/code_cache.h"
#include "runtime/hotspot/local_symbols.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {

void restart_collection_triggers() {
  constexpr auto kNames =
      std::to_array<std::string_view>({"_ZN11MetaspaceGC18_capacity_until_GCE", "_ZN9metaspaceL16g_global_limiterE",
                                       "_ZN9CodeCache20_last_unloading_usedE"});
  const std::vector<void*> found = find_vm_variables(kNames);
  auto* const metadata_limit = static_cast<size_t*>(found[0]);
  const auto* const committed_words = static_cast<const size_t*>(found[1]);  // the limiter's first field
  if (metadata_limit != nullptr && committed_words != nullptr) {
    const size_t committed = *committed_words * sizeof(void*);
    const size_t most_room = static_cast<size_t>(VmFlag("MaxMetaspaceSize").get()) - committed;
    const size_t room = std::min(static_cast<size_t>(VmFlag("MetaspaceSize").get()), most_room);
    *metadata_limit = std::max(*metadata_limit, committed + room);
  }
  // JDK 17 frees compiled code without a collection, and has no such variable.
  if (auto* const code_after_collection = static_cast<size_t*>(found[2])) {
    *code_after_collection = CodeCache::used_bytes();
  }
}

}  // namespace zygote
