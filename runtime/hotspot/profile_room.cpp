#include "runtime/hotspot/profile_room.h"

#include <algorithm>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {

size_t room_for_profile(bool is_of_unrelated_programs) {
  // A typical class takes this much of each kind of memory.
  constexpr size_t kHeapBytes = 512;
  constexpr size_t kMetaspaceBytes = 6 << 10;
  constexpr size_t kClassSpaceBytes = 768;
  const auto classes_within = [](const char* limit, size_t bytes_each) {
    return static_cast<size_t>(VmFlag(limit).get()) / bytes_each;
  };
  size_t classes =
      std::min(classes_within("MaxHeapSize", kHeapBytes), classes_within("MaxMetaspaceSize", kMetaspaceBytes));
  if constexpr (sizeof(void*) == 8)
    classes = std::min(classes, classes_within("CompressedClassSpaceSize", kClassSpaceBytes));
  return classes / (is_of_unrelated_programs ? 32 : 8);
}

size_t room_for_compiled_methods() {
  constexpr size_t kBytesOfMethod = 2560;
  return static_cast<size_t>(VmFlag("ReservedCodeCacheSize").get()) / 5 / kBytesOfMethod;
}

}  // namespace zygote
