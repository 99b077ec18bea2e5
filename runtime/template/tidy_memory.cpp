#include "runtime/template/tidy_memory.h"

#include <malloc.h>

#include <chrono>
#include <cstdlib>
#include <memory>

#include "Template_jni.h"
#include "runtime/hotspot/vm_clock.h"
#include "runtime/hotspot/vm_threads.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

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

// An object that survives a young collection is copied again in each of the next fifteen, unless it is promoted. Serial
// takes up a new age limit after a collection, so the last one restores the usual limit.
void promote_young_objects(JNIEnv* env, const WhiteBox& white_box) {
  const auto collect = [&] {
    const SteadyHeapSize steady;
    white_box.collect_young(env);
    wait_until_settled();
  };
  {
    const TemporaryVmFlag promotes_all("MaxTenuringThreshold", 0);
    collect();
    collect();
  }
  collect();
}

}  // namespace

SteadyHeapSize::SteadyHeapSize() {
  // G1 grows the heap, to three times its size at once, if its last few pauses took over 1% of the time between them.
  advance_vm_clock(std::chrono::minutes(10));
  // A full collection shrinks it, and an app then collects more often than under java. But unless the saver can drop
  // the free pages, shrinking is the only way to be rid of them.
  if (TemplateContext::instance().memory_saver) never_shrinks_.emplace("MaxHeapFreeRatio", 100);
}

void collect_garbage(JNIEnv* env) {
  const std::unique_ptr<MemorySaver>& saver = TemplateContext::instance().memory_saver;
  const auto collect = [&] {
    const TemporaryVmFlag is_obeyed("DisableExplicitGC", 0);
    const SteadyHeapSize steady;
    internal::Template::collectGarbage(env);
    wait_until_settled();  // A collection wakes the Cleaner threads, which free more memory.
  };
  wait_until_settled();
  saver ? saver->learn_from(env, collect) : collect();
}

void forget_workloads(JNIEnv* env) {
  TemplateContext& context = TemplateContext::instance();
  const auto forget = [&context] { context.tiers->forget_workloads(); };
  wait_until_settled();
  // A thread that a warm-up has left may wake at any time.
  context.safepoints ? context.safepoints->run(env, forget) : forget();
}

void tidy_memory(JNIEnv* env, FullCollection full_collection) {
  const TemplateContext& context = TemplateContext::instance();
  if (full_collection == FullCollection::kAllowed) {
    collect_garbage(env);
    collect_garbage(env);  // This frees what the first has given to the Cleaner threads.
  } else {
    promote_young_objects(env, *context.white_box);
  }
  if (context.memory_saver) {
    context.memory_saver->prepare_to_freeze(env, context.spec.may_be_saved || context.spec.is<CheckpointTemplate>());
  }
  fill_holes_of_malloc();
  malloc_trim(0);
}

}  // namespace zygote
