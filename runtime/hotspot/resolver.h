#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/hotspot/reference_cache.h"

namespace zygote {

// Resolves references to fields and methods by the rules of the JVM's specification, but loads and initializes nothing.
// It only knows the plain cases, in which HotSpot would neither fail nor leave a trace such as a loader constraint. For
// any other it returns nothing.
class Resolver {
 public:
  // `named` is the class that the caller's reference names, which may have inherited the member. `is_special` says
  // whether the caller uses the reference with invokespecial.
  static std::optional<ResolvedCall> resolve_call(VmClass caller, VmClass named, Signature signature, bool is_special);
  // Static fields are left out, because the interpreter would not initialize their class.
  std::optional<VmField> resolve_field(VmClass caller, VmClass named, Signature signature);

  static bool may_access(VmClass caller, VmClass of_same_module);

 private:
  std::optional<VmField> declared_field(VmClass type, Signature signature);

  std::unordered_map<std::byte*, std::vector<VmField>> fields_by_class_;
};

}  // namespace zygote
