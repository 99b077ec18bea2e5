#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace zygote {

// Returns a field of one of HotSpot's objects. The offset comes from HotSpot's tables (see
// runtime/hotspot/vm_structs.h).
template <class Field>
Field& field_at(std::byte* object, uint64_t offset) {
  return *reinterpret_cast<Field*>(object + offset);
}

// The facts that the frozen code needs, but could not find out without allocating memory. survey_process() gathers them
// before the freeze.
struct ProcessSurvey {
  // Static data that may hold a mutex.
  struct DataSegment {
    std::span<const std::byte> bytes;
    bool belongs_to_loader = false;
  };

  // An open file whose offset a child must not share with its siblings.
  struct InheritedFile {
    int fd = -1;
    int open_flags = 0;
  };

  // How to find HotSpot's copy of a thread's id, which it uses for CPU times and in thread dumps.
  struct VmThreads {
    pthread_key_t key = 0;           // Each thread's Thread object is stored under this key.
    size_t os_thread_in_thread = 0;  // This is the offset in a Thread of the pointer to its OSThread.
    // This is the offset of the id in an OSThread.
    size_t id_in_os_thread = 0;
  };

  std::ptrdiff_t tid_offset = 0;  // This is the offset from pthread_self() of glibc's copy of the thread's id.
  // This is the offset from pthread_self() of the word that pthread_join() waits on. It is set only if the kernel
  // cannot be asked for that word's address.
  std::optional<std::ptrdiff_t> exit_word_offset;
  std::vector<DataSegment> data_segments;
  std::vector<InheritedFile> files;
  std::optional<VmThreads> vm_threads;
  // If this is set, a restored app may start with this thread alone. See runtime/image/late_threads.h.
  pid_t main_thread = 0;
};

}  // namespace zygote
