#include "runtime/checkpoint/critical_gate.h"

#include <atomic>
#include <chrono>
#include <thread>

namespace zygote {
namespace {

JNINativeInterface_ plain_functions;
std::atomic<bool> is_gate_closed = false;
std::atomic<int> threads_inside = 0;
thread_local int own_depth = 0;
thread_local bool has_closed_gate = false;

void enter_region() {
  if (own_depth++ > 0) return;
  for (++threads_inside; is_gate_closed && !has_closed_gate; ++threads_inside) {
    --threads_inside;
    is_gate_closed.wait(true);
  }
}

void leave_region() {
  if (--own_depth == 0) --threads_inside;
}

template <auto kFunction, class Object>
auto get_critical(JNIEnv* env, Object object, jboolean* is_copy) {
  enter_region();
  auto* const elements = (plain_functions.*kFunction)(env, object, is_copy);
  if (elements == nullptr) leave_region();
  return elements;
}

template <auto kFunction, class... Arguments>
void release_critical(JNIEnv* env, Arguments... arguments) {
  (plain_functions.*kFunction)(env, arguments...);
  leave_region();
}

// All of HotSpot's threads share one table, which is writable.
JNINativeInterface_& function_table(JNIEnv* env) { return *const_cast<JNINativeInterface_*>(env->functions); }

}  // namespace

void install_critical_gate(JNIEnv* env) {
  using Table = JNINativeInterface_;
  Table& table = function_table(env);
  plain_functions = table;
  table.GetPrimitiveArrayCritical = get_critical<&Table::GetPrimitiveArrayCritical>;
  table.ReleasePrimitiveArrayCritical = release_critical<&Table::ReleasePrimitiveArrayCritical>;
  table.GetStringCritical = get_critical<&Table::GetStringCritical>;
  table.ReleaseStringCritical = release_critical<&Table::ReleaseStringCritical>;
}

void remove_critical_gate(JNIEnv* env) {
  JNINativeInterface_& table = function_table(env);
  table.GetPrimitiveArrayCritical = plain_functions.GetPrimitiveArrayCritical;
  table.ReleasePrimitiveArrayCritical = plain_functions.ReleasePrimitiveArrayCritical;
  table.GetStringCritical = plain_functions.GetStringCritical;
  table.ReleaseStringCritical = plain_functions.ReleaseStringCritical;
}

bool close_critical_gate() {
  using namespace std::chrono_literals;
  has_closed_gate = true;
  is_gate_closed = true;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  for (; threads_inside > 0; std::this_thread::sleep_for(200us)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

void open_critical_gate() {
  has_closed_gate = false;
  is_gate_closed = false;
  is_gate_closed.notify_all();
}

}  // namespace zygote
