#include "runtime/template/tidy_memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "Template_jni.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "runtime/hotspot/vm_threads.h"

namespace zygote {
namespace {

// A garbage collector keeps the pages that it has freed. Every fork would copy their page tables, and a child would
// copy each page before it allocated there. No collector tells us where those pages are, but new arrays are allocated
// in them. So this allocates arrays until the next collection, and drops their pages with MADV_DONTNEED. That is safe,
// because a dropped page reads as zeros, just like a new array.
void drop_pages_of_garbage(JNIEnv* env) {
  // G1 treats an object of half a region or more as humongous, and puts it elsewhere. This size is below half of the
  // smallest region.
  constexpr jsize kArrayBytes = 250 << 10;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const uint64_t most_garbage = find_number(read_file("/proc/self/status"), "RssAnon:").value_or(0) << 10;
  const jweak until_collection = env->NewWeakGlobalRef(jni::adopt(env, env->NewByteArray(0)).get());
  for (uint64_t bytes = 0; bytes < most_garbage && env->IsSameObject(until_collection, nullptr) == JNI_FALSE;
       bytes += kArrayBytes) {
    const jni::LocalRef<jbyteArray> array(env, env->NewByteArray(kArrayBytes));
    if (!array) break;
    void* const elements = env->GetPrimitiveArrayCritical(array.get(), nullptr);
    void* first_page = elements;
    size_t size = kArrayBytes;
    if (std::align(page, page, first_page, size) != nullptr) madvise(first_page, size / page * page, MADV_DONTNEED);
    env->ReleasePrimitiveArrayCritical(array.get(), elements, JNI_ABORT);
  }
  env->ExceptionClear();
  env->DeleteWeakGlobalRef(until_collection);
}

// malloc reuses the holes between live blocks first, and a child that writes into one has to copy a whole page for it.
// So this fills the holes in the main thread's arena with blocks that are never freed. For each size, it allocates
// until the blocks come one after another, which shows that no hole of that size is left.
void fill_holes_of_malloc() {
  constexpr size_t kLargestCached = 1032;
  constexpr size_t kRunBytes = 4096;
  for (size_t size = kLargestCached; size >= 2 * sizeof(size_t); size -= 2 * sizeof(size_t)) {
    uintptr_t expected = 0;
    for (size_t run = 0; run < kRunBytes;) {
      void* const block = std::malloc(size);  // NOLINT(*-no-malloc,*.Malloc): never freed, on purpose
      if (block == nullptr) return;
      run = reinterpret_cast<uintptr_t>(block) == expected ? run + size : 0;
      expected = reinterpret_cast<uintptr_t>(block) + malloc_usable_size(block) + sizeof(size_t);
    }
  }
}

}  // namespace

void tidy_memory(JNIEnv* env, FullCollection full_collection) {
  const auto collect = [&] {
    if (full_collection == FullCollection::kAllowed) internal::Template::collectGarbage(env);
    wait_until_settled();  // A collection wakes the Cleaner threads, which free more memory.
  };
  wait_until_settled();
  collect();
  // The first round covers only what was left of the young generation.
  if (full_collection == FullCollection::kAvoided) drop_pages_of_garbage(env);
  drop_pages_of_garbage(env);
  collect();
  fill_holes_of_malloc();
  malloc_trim(0);
}

}  // namespace zygote
