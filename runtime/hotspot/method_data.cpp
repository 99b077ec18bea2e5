#include "runtime/hotspot/method_data.h"

#include <algorithm>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

std::vector<std::byte*> all_methods() {
  std::vector<std::byte*> found;
  for (const VmClass type : VmClass::all()) {
    for (const VmMethod method : type.methods()) found.push_back(method.address());
  }
  return found;
}

}  // namespace

void drop_method_data() {
  constexpr int8_t kFirstProfiledTier = 3;
  const size_t data_in_method = field_offset({"Method"}, "_method_data");
  const size_t code_in_method = field_offset({"Method"}, "_code");
  // This field is a byte or an int, depending on the JDK. An int has its low byte first, so we read one byte of either.
  const size_t tier_in_code = field_offset({"nmethod"}, "_comp_level");
  for (std::byte* method : all_methods()) {
    // Tier 3 code contains the address of its profiling data, so that data must stay. The JVM compiles a few methods at
    // tier 3 while it boots.
    std::byte* const code = field_at<std::byte*>(method, code_in_method);
    if (code == nullptr || field_at<int8_t>(code, tier_in_code) < kFirstProfiledTier) {
      field_at<std::byte*>(method, data_in_method) = nullptr;
    }
  }
}

void forget_call_counts() {
  const size_t counters_in_method = field_offset({"Method"}, "_method_counters");
  const size_t calls = field_offset({"MethodCounters"}, "_invocation_counter");
  const size_t turns = field_offset({"MethodCounters"}, "_backedge_counter");
  for (std::byte* method : all_methods()) {
    if (std::byte* const counters = field_at<std::byte*>(method, counters_in_method)) {
      field_at<uint32_t>(counters, calls) = 0;
      field_at<uint32_t>(counters, turns) = 0;
    }
  }
}

CompiledBootMethods::CompiledBootMethods() {
  const std::vector<VmClass> classes = VmClass::all();
  const VmClass object = *std::ranges::find(classes, "java/lang/Object", &VmClass::name);
  for (const VmClass type : VmClass::all_of_loader(object.loader_data())) {
    const std::span<const VmMethod> methods = type.methods();
    for (size_t index = 0; index < methods.size(); ++index) {
      if (methods[index].is_compiled()) places_.push_back({type, index});
    }
  }
}

// The program's threads count without a lock too, so a lost update does no harm.
void CompiledBootMethods::raise_call_counts(uint32_t bits) const {
  const size_t counters_in_method = field_offset({"Method"}, "_method_counters");
  const size_t calls = field_offset({"MethodCounters"}, "_invocation_counter");
  for (const auto& [holder, index] : places_) {
    const std::span<const VmMethod> methods = holder.methods();
    if (index >= methods.size()) continue;
    const VmMethod method = methods[index];
    if (!method.is_hot()) continue;
    std::byte* const counters = field_at<std::byte*>(method.address(), counters_in_method);
    field_at<uint32_t>(counters, calls) |= bits << VmMethod::kCounterShift;
  }
}

}  // namespace zygote
