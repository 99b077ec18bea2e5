#include "runtime/hotspot/collection_triggers.h"

#include <algorithm>

#include "runtime/hotspot/code_cache.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/hotspot/vm_variables.h"

namespace zygote {

void restart_collection_triggers() {
  const VmVariables& vm = vm_variables();
  if (vm.metadata_bytes_until_collection != nullptr && vm.committed_metadata_words != nullptr) {
    const size_t committed = *vm.committed_metadata_words * sizeof(void*);
    const size_t most_room = static_cast<size_t>(VmFlag("MaxMetaspaceSize").get()) - committed;
    const size_t room = std::min(static_cast<size_t>(VmFlag("MetaspaceSize").get()), most_room);
    *vm.metadata_bytes_until_collection = std::max(*vm.metadata_bytes_until_collection, committed + room);
  }
  if (vm.code_bytes_after_collection != nullptr) *vm.code_bytes_after_collection = CodeCache::used_bytes();
}

}  // namespace zygote
