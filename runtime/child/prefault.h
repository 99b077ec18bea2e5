#pragma once

// A child uses these functions to write or load a working set, which is the list of pages that an app touched (see
// protocol/template/working_set.h). They affect only speed, so they ignore failures.

#include <string>

#include "runtime/hotspot/java_heap.h"

namespace zygote {

// Maps the file into which record_working_set() writes when the app ends. The caller may then close the descriptor.
void prepare_to_record_working_set(int file);
// Makes record_working_set() replace a file instead, with `heading` and then the runs. zjava keeps that beside an
// image. It lists only a few of the new pages of `heap`.
void prepare_to_save_working_set(std::string path, std::string heading, MemoryRange heap = {});
void record_working_set();

// Faults in the pages that the file lists. It stops early once a request can be read from the socket.
void load_working_set(int file, int socket);

}  // namespace zygote
