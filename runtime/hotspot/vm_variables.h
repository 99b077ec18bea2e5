#pragma once

#include <cstddef>
#include <cstdint>

namespace zygote {

// The addresses of variables that libjvm does not export. OpenJDK's build leaves their names in the file's symbol
// table, so that a crash report can name its stack frames. An address is null if its name is missing, as it is in a
// library that has been stripped further.
struct VmVariables {
  const volatile int* safepoint_state;
  void* const* vm_thread;
  const volatile int* threads_that_hold_arrays;

  uint8_t* unloading_cycle;
  size_t* code_bytes_after_collection;  // JDK 17 frees compiled code without a collection, and has no such variable.
  size_t* metadata_bytes_until_collection;
  const size_t* committed_metadata_words;

  int64_t* clock_origin;
  int64_t* start_of_gc_times;
  void* const* output_stream;
};

// The first call reads the file of the loaded libjvm.
const VmVariables& vm_variables();

}  // namespace zygote
