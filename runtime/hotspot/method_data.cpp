#include "runtime/hotspot/method_data.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

std::vector<VmMethod> all_methods() {
  std::vector<VmMethod> found;
  for (const VmClass type : VmClass::all()) std::ranges::copy(type.methods(), std::back_inserter(found));
  return found;
}

bool is_in_class_archive(const void* address) {
  static const void* const start = *static_field<void*>("MetaspaceObj", "_shared_metaspace_base");
  static const void* const end = *static_field<void*>("MetaspaceObj", "_shared_metaspace_top");
  return std::less_equal()(start, address) && std::less()(address, end);
}

}  // namespace

void drop_method_data() {
  constexpr int8_t kFirstProfiledTier = 3;
  const size_t data_in_method = field_offset({"Method"}, "_method_data");
  const size_t code_in_method = field_offset({"Method"}, "_code");
  // This field is a byte or an int, depending on the JDK. An int has its low byte first, so we read one byte of either.
  const size_t tier_in_code = field_offset({"nmethod"}, "_comp_level");
  for (const VmMethod method : all_methods()) {
    // Tier 3 code contains the address of its profiling data, so that data must stay. The JVM compiles a few methods at
    // tier 3 while it boots.
    std::byte* const code = field_at<std::byte*>(method.address(), code_in_method);
    if (code != nullptr && field_at<int8_t>(code, tier_in_code) >= kFirstProfiledTier) continue;
    // If a thread is inside such a method, the interpreter uses its data without a check when a subroutine returns.
    if (!method.may_have_subroutines()) field_at<std::byte*>(method.address(), data_in_method) = nullptr;
  }
}

void forget_call_counts() {
  const size_t counters_in_method = field_offset({"Method"}, "_method_counters");
  const size_t calls = field_offset({"MethodCounters"}, "_invocation_counter");
  const size_t turns = field_offset({"MethodCounters"}, "_backedge_counter");
  for (const VmMethod method : all_methods()) {
    if (std::byte* const counters = field_at<std::byte*>(method.address(), counters_in_method)) {
      field_at<uint32_t>(counters, calls) = 0;
      field_at<uint32_t>(counters, turns) = 0;
    }
  }
}

CompiledArchivedMethods::CompiledArchivedMethods() {
  for (const VmClass type : VmClass::all()) {
    if (!is_in_class_archive(type.methods().data())) continue;
    std::ranges::copy_if(type.methods(), std::back_inserter(methods_), &VmMethod::is_compiled);
  }
}

// The program's threads count without a lock too, so a lost update does no harm.
void CompiledArchivedMethods::raise_call_counts(uint32_t bits) const {
  const size_t counters_in_method = field_offset({"Method"}, "_method_counters");
  const size_t calls = field_offset({"MethodCounters"}, "_invocation_counter");
  for (const VmMethod method : methods_) {
    if (!method.is_hot()) continue;
    std::byte* const counters = field_at<std::byte*>(method.address(), counters_in_method);
    field_at<uint32_t>(counters, calls) |= bits << VmMethod::kCounterShift;
  }
}

}  // namespace zygote
