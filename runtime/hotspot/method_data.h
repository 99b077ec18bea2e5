#pragma once

// This file changes what HotSpot has recorded about how each method was used. Its functions and its constructor walk
// through all classes, so no other thread may run Java code meanwhile.

#include <cstdint>
#include <vector>

#include "runtime/hotspot/metadata.h"

namespace zygote {

// Drops the JIT's profiling data (HotSpot's MethodData). Compiling a method at tier 2 creates such data for it and for
// its inlined callees, which later misleads C2 in two ways. First, the interpreter fills the data with what it sees in
// the template. Second, a method that contains only calls is marked as needing no profiling. It then goes straight to
// C2, which can inline none of those calls. The JVM creates new profiling data when it needs it.
void drop_method_data();

// Sets every method's counts of calls and loop iterations to zero. C2 does not inline a large method that it has
// already compiled, so a caller should reach C2 before its callees. It does so when all counts start equal, as in a new
// JVM.
void forget_call_counts();

// The methods from the JDK's class archive that have compiled code when this object is made. HotSpot frees any other
// method when its class is redefined, so only these can be used while a program runs.
class CompiledArchivedMethods {
 public:
  CompiledArchivedMethods();

  // Sets these bits in the count of calls of each method that is hot by now.
  void raise_call_counts(uint32_t bits) const;

 private:
  std::vector<VmMethod> methods_;
};

}  // namespace zygote
