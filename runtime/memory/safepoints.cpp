#include "runtime/memory/safepoints.h"

#include <pthread.h>

#include <atomic>
#include <exception>

#include "base/error.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/hotspot/vm_variables.h"
#include "runtime/image/clock_hooks.h"

namespace zygote {
namespace {

struct {
  const volatile int* state = nullptr;
  void* thread = nullptr;
  pthread_key_t key_of_threads = 0;
} vm;

std::atomic<const std::function<void()>*> waiting_work = nullptr;
std::atomic<bool> has_seen_threads_run = false;

// If a safepoint is under way when the work arrives, it may be in the middle of a collection. So we wait for the next.
void on_clock_read() {
  constexpr int kAllHaveStopped = 2;
  if (waiting_work.load(std::memory_order_acquire) == nullptr) return;
  if (pthread_getspecific(vm.key_of_threads) != vm.thread) return;
  if (*vm.state != kAllHaveStopped) {
    has_seen_threads_run = true;
  } else if (has_seen_threads_run.exchange(false)) {
    if (const auto* const work = waiting_work.exchange(nullptr)) (*work)();
  }
}

}  // namespace

std::optional<Safepoints> Safepoints::create(JNIEnv* env, const WhiteBox& white_box) {
  const VmVariables& variables = vm_variables();
  if (variables.safepoint_state == nullptr || variables.vm_thread == nullptr) return std::nullopt;
  vm = {variables.safepoint_state, *variables.vm_thread, find_vm_threads(env).key};
  try {
    observe_vm_clock(on_clock_read);
  } catch (const Error&) {
    return std::nullopt;
  }
  return Safepoints(white_box);
}

// The work is done at the latest in the safepoint that we force.
void Safepoints::run(JNIEnv* env, const std::function<void()>& work) const {
  std::exception_ptr failure;
  const std::function<void()> guarded = [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  has_seen_threads_run = false;
  waiting_work = &guarded;
  white_box_->force_safepoint(env);
  waiting_work = nullptr;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace zygote
