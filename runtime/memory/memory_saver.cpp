#include "runtime/memory/memory_saver.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <thread>

#include "base/error.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/hotspot/vm_variables.h"
#include "runtime/natives/jni/calls.h"

namespace zygote {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Activity {
  std::chrono::microseconds cpu_time{};
  long page_faults = 0;

  static Activity so_far() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return {std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
            usage.ru_minflt + usage.ru_majflt};
  }
};

VmClass class_named(JNIEnv* env, const char* name) {
  jni::JavaClass type(name);
  return VmClass::of(env, type.get(env));
}

// Nothing here is needed for the app to run, so a failure, such as a lack of descriptors, only leaves memory in use.
void try_to(const auto& action) {
  try {
    action();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

std::unique_ptr<MemorySaver> MemorySaver::create(JNIEnv* env, const WhiteBox& white_box, const Safepoints& safepoints,
                                                 jobject system_thread_group) {
  if (VmFlag("AlwaysPreTouch").get() != 0 || VmFlag("UseTransparentHugePages").get() != 0) return nullptr;
  if (vm_variables().unloading_cycle == nullptr || vm_variables().threads_that_hold_arrays == nullptr) return nullptr;
  try {
    return std::unique_ptr<MemorySaver>(new MemorySaver(env, white_box, safepoints, system_thread_group));
  } catch (const Error&) {
    return nullptr;
  }
}

MemorySaver::MemorySaver(JNIEnv* env, const WhiteBox& white_box, const Safepoints& safepoints,
                         jobject system_thread_group)
    : white_box_(white_box),
      safepoints_(safepoints),
      system_thread_group_(env, system_thread_group),
      security_manager_(class_named(env, "java/lang/SecurityManager")),
      initialized_class_(class_named(env, "java/lang/Object")),
      code_(vm_variables().unloading_cycle) {
  env->GetJavaVM(&vm_);
}

void MemorySaver::learn_from(JNIEnv* env, const std::function<void()>& collection) {
  if (code_.has_found_cycle()) return collection();
  CodeCache::Survey before;
  safepoints_.run(env, [&] { before = code_.survey(); });
  collection();
  safepoints_.run(env, [&] { code_.find_cycle_in_methods(before); });
}

void MemorySaver::prepare_to_freeze(JNIEnv* env, bool will_be_saved) {
  // The Serial collector leaves a few dead objects in place, but not in every fourth full collection. All of the
  // template's objects behind them would then move. It still compacts everything before it gives up.
  if (VmFlag("UseSerialGC").get() != 0) VmFlag("MarkSweepAlwaysCompactCount").set(INT_MAX);
  cycle_at_freeze_ = code_.cycle();
  full_collections_seen_ = heap_.full_collections();
  try_to([&] {
    safepoints_.run(env, [&] {
      const PageDropper dropper(views_);
      for (const JavaHeap::Space& space : heap_.spaces()) static_cast<void>(dropper.drop_free(space.free));
      if (will_be_saved) return;
      std::vector<MemoryRange> ranges = CodeCache::ranges_of_methods();
      if (is_heap_still()) ranges.push_back(JavaHeap::reserved());
      move_into_file(ranges, views_);
    });
  });
}

// A collection closes the files and drops the loggers that a program no longer refers to. A program that never collects
// under java once it has started may rely on those, for example on a lock. So we collect only in an app that has done
// so.
void MemorySaver::watch_app(bool has_collected_since_start, const Sleep& sleep_for) {
  constexpr auto kTick = 1s;
  constexpr auto kMostWorkWhileIdle = 20ms;  // in a tick
  constexpr long kFewestNewPages = 64;
  constexpr auto kTimeOfFault = 2us;  // The app may need a dropped page again.
  constexpr int kPausePerCost = 125;  // This keeps the cost below 1% of one processor.
  // HotSpot keeps the compilers' freed memory in pools, which it empties every five seconds.
  constexpr auto kLifeOfPools = 11s;

  sleep_for(kTick / 2);
  try_to([this] { add_file_views(std::array{JavaHeap::reserved(), CodeCache::reserved()}, views_); });
  std::optional<uint32_t> collections_when_first_idle;
  long faults_at_last_round = -kFewestNewPages;
  Clock::time_point next_trim = Clock::time_point::max();
  for (;;) {
    const Activity before = Activity::so_far();
    sleep_for(kTick);
    const Activity now = Activity::so_far();
    const bool is_idle = now.cpu_time - before.cpu_time < kMostWorkWhileIdle;
    const bool has_grown = now.page_faults - faults_at_last_round >= kFewestNewPages;
    if (is_idle && !collections_when_first_idle) collections_when_first_idle = heap_.collections();
    has_collected_since_start |= collections_when_first_idle && collections_when_first_idle != heap_.collections();
    size_t dropped = 0;
    if (((is_idle && has_grown) || heap_.full_collections() != full_collections_seen_) && may_join_vm()) {
      dropped = give_back(is_idle && has_collected_since_start);
      next_trim = Clock::now() + kLifeOfPools;
    } else if (is_idle && Clock::now() > next_trim) {
      next_trim = Clock::time_point::max();
    } else {
      continue;
    }
    if (is_idle) malloc_trim(0);
    const Activity after = Activity::so_far();
    if (is_idle) faults_at_last_round = after.page_faults;
    sleep_for((after.cpu_time - now.cpu_time + kTimeOfFault * static_cast<int64_t>(dropped)) * kPausePerCost - kTick);
  }
}

// To join the JVM, a thread needs an object. An OutOfMemoryError for that could end the app, and a security manager
// would be asked about it.
bool MemorySaver::may_join_vm() const {
  size_t used = 0;
  for (const JavaHeap::Space& space : heap_.spaces()) used += space.used.size();
  return used < JavaHeap::reserved().size() / 8 * 7 && security_manager_.state() != initialized_class_.state();
}

// HotSpot treats a process's first thread specially, so a new thread joins the JVM, and only for a moment.
size_t MemorySaver::give_back(bool collects_first) {
  size_t dropped = 0;
  const auto work = [&] {
    std::string name = "Memory Saver";
    JavaVMAttachArgs arguments{jni::kVersion, name.data(), system_thread_group_.get()};
    void* env = nullptr;
    if (vm_->AttachCurrentThreadAsDaemon(&env, &arguments) != JNI_OK) return;
    if (collects_first && VmFlag("DisableExplicitGC").get() == 0) white_box_.collect_young(static_cast<JNIEnv*>(env));
    try_to([&] { safepoints_.run(static_cast<JNIEnv*>(env), [&] { dropped = drop_pages(); }); });
    vm_->DetachCurrentThread();
  };
  try_to([&] { std::thread(work).join(); });
  full_collections_seen_ = heap_.full_collections();
  return dropped;
}

// Between GetPrimitiveArrayCritical and its release, native code and the kernel may write to the heap. A safepoint does
// not stop them, but it counts those threads, and keeps others from joining them. It does not count pins.
bool MemorySaver::is_heap_still() const {
  return !heap_.pins_regions() && *vm_variables().threads_that_hold_arrays == 0;
}

size_t MemorySaver::drop_pages() {
  const PageDropper dropper(views_);
  size_t count = 0;
  for (const JavaHeap::Space& space : heap_.spaces()) {
    count += dropper.drop_free(space.free) + (is_heap_still() ? dropper.drop_unchanged(space.used) : 0);
  }
  // Only a collection that unloads classes changes the code and then changes it back.
  if (code_.cycle() != cycle_at_freeze_ || heap_.full_collections() != full_collections_seen_) {
    code_.renumber_cycle(cycle_at_freeze_);
    for (const MemoryRange range : CodeCache::ranges_of_methods()) count += dropper.drop_unchanged(range);
  }
  return count;
}

}  // namespace zygote
