#include "runtime/hotspot/resolver.h"

#include <algorithm>

namespace zygote {
namespace {

bool is_subclass(VmClass type, VmClass ancestor) {
  for (std::optional<VmClass> each = type; each; each = each->superclass()) {
    if (each == ancestor) return true;
  }
  return false;
}

// Two loaders must agree on each class in the descriptor. They always do on those in the packages "java.*".
bool needs_loader_constraints(VmClass caller, VmClass holder, std::string_view descriptor) {
  if (caller.loader_data() == holder.loader_data()) return false;
  for (size_t start = descriptor.find('L'); start != std::string_view::npos;
       start = descriptor.find('L', descriptor.find(';', start))) {
    if (!descriptor.substr(start).starts_with("Ljava/")) return true;
  }
  return false;
}

// To allow access to another class's private member, HotSpot would load the host of their nest.
bool may_use(VmClass caller, VmClass named, VmClass holder, AccessFlags flags, Signature signature) {
  const bool is_accessible = holder == caller || flags.is_public() ||
                             (flags.is_protected() && is_subclass(caller, named)) ||
                             (!flags.is_private() && caller.shares_package_with(holder));
  return is_accessible && !needs_loader_constraints(caller, holder, signature.descriptor.text());
}

// This finds no method that only a superinterface declares.
std::optional<VmMethod> find_method(VmClass named, Signature signature) {
  for (std::optional<VmClass> each = named; each; each = each->superclass()) {
    const std::span<const VmMethod> methods = each->methods();
    const auto found = std::ranges::find(methods, signature, &VmMethod::signature);
    if (found != methods.end()) return *found;
  }
  return std::nullopt;
}

// HotSpot adds bridges of its own that throw an error, and calls the native methods of MethodHandle and VarHandle in
// another way.
bool is_plain(VmMethod method) {
  return !method.flags().is_bridge() && !(method.flags().is_native() && method.flags().has_variable_arguments());
}

}  // namespace

bool Resolver::may_access(VmClass caller, VmClass of_same_module) {
  return of_same_module.flags().is_public() || caller.shares_package_with(of_same_module);
}

std::optional<ResolvedCall> Resolver::resolve_call(VmClass caller, VmClass named, Signature signature,
                                                   bool is_special) {
  const std::optional<VmMethod> method = find_method(named, signature);
  if (!method || !is_plain(*method) || !may_use(caller, named, method->holder(), method->flags(), signature)) {
    return std::nullopt;
  }
  const auto call_if = [&method](bool is_possible, Instruction instruction) {
    return is_possible ? std::optional(ResolvedCall{*method, instruction}) : std::nullopt;
  };
  const bool is_declared = method->holder() == named;
  // On each invokestatic the interpreter checks that the method's class is initialized. If it is not, HotSpot loads and
  // initializes the class of that name, but leaves the reference as it is.
  if (method->flags().is_static()) return call_if(is_declared, Instruction::kInvokeStatic);
  if (signature.name.text() == "<init>") return call_if(is_declared, Instruction::kInvokeSpecial);
  const int index = method->table_index();
  if (named.flags().is_interface())
    return call_if(is_declared && index <= VmMethod::kFirstInInterfaceTable, Instruction::kInvokeInterface);
  if (!is_special) return call_if(index >= 0 || index == VmMethod::kNeedsNoTable, Instruction::kInvokeVirtual);
  // For any other class, invokespecial begins its search at the caller's superclass.
  const bool is_near = named == caller || named == caller.superclass();
  return call_if(is_near && !caller.flags().is_interface() && !method->flags().is_abstract(),
                 Instruction::kInvokeSpecial);
}

std::optional<VmField> Resolver::resolve_field(VmClass caller, VmClass named, Signature signature) {
  std::optional<VmField> field;
  for (std::optional<VmClass> each = named; each && !field; each = each->superclass()) {
    field = declared_field(*each, signature);
  }
  if (!field || field->flags.is_static() || !may_use(caller, named, field->holder, field->flags, signature)) {
    return std::nullopt;
  }
  // The JVM searches a class's interfaces before its superclass.
  const auto declares_it = [&](VmClass type) { return declared_field(type, signature).has_value(); };
  return field->holder != named && std::ranges::any_of(named.all_interfaces(), declares_it) ? std::nullopt : field;
}

std::optional<VmField> Resolver::declared_field(VmClass type, Signature signature) {
  const auto [entry, is_new] = fields_by_class_.try_emplace(type.address());
  if (is_new) entry->second = fields_of(type);
  const auto found = std::ranges::find(entry->second, signature, &VmField::signature);
  return found != entry->second.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace zygote
