#pragma once

#include "runtime/hotspot/metadata.h"

namespace zygote {

// Returns whether the class has a static initializer that cannot fail, reads nothing outside the class, and writes only
// to the class and to new objects. It then has the same effect whenever it runs. That is so for most enums, tables of
// constants and singletons. The class must be linked, and none of its code may have run.
bool has_pure_initializer(VmClass type);

}  // namespace zygote
