#include "runtime/template/references.h"

#include <array>
#include <bit>
#include <unordered_map>

#include "References_jni.h"
#include "runtime/hotspot/resolver.h"

namespace zygote {
namespace {

// Has the references that were resolved on the assumption that a name means a certain class, by that class's address.
// It is never destroyed, because a thread may still define a class while exit() runs destructors. Only the template
// adds keys, and before any of the program's code runs.
std::unordered_map<std::byte*, std::vector<CachedReference>>& assumptions() {
  static auto* const instance = new std::unordered_map<std::byte*, std::vector<CachedReference>>;
  return *instance;
}

std::vector<VmClass> to_classes(JNIEnv* env, jobjectArray array) {
  std::vector<VmClass> classes;
  for (jsize index = 0; index < env->GetArrayLength(array); ++index) {
    const jni::LocalRef<jclass> type(env, static_cast<jclass>(env->GetObjectArrayElement(array, index)));
    classes.push_back(VmClass::of(env, type.get()));
  }
  return classes;
}

// Only a constructor of its own class may write a final field. HotSpot checks that on each write from another method.
bool may_write(VmClass caller, const VmField& field, CachedReference reference) {
  if (!field.flags.is_final()) return true;
  const auto operand = std::bit_cast<std::array<uint8_t, 2>>(reference.operand());
  const std::array instruction{static_cast<uint8_t>(Instruction::kPutField), operand[0], operand[1]};
  return field.holder == caller && std::ranges::all_of(caller.methods(), [&](VmMethod method) {
           return method.signature().name.text() == "<init>" ||
                  std::ranges::search(method.bytecode(), instruction).empty();
         });
}

class Resolution {
 public:
  explicit Resolution(const std::vector<VmClass>& assumed) {
    for (const VmClass type : assumed) assumed_.emplace(type.name(), type);
  }

  // Returns how many references it has resolved.
  jint resolve_all(VmClass caller) {
    jint count = 0;
    // An invokespecial of an interface's method has a second entry for the same constant.
    std::vector<bool> is_seen(caller.constants().size());
    for (const CachedReference reference : CachedReference::all_of(caller)) {
      const bool is_first = !is_seen.at(reference.constant());
      is_seen[reference.constant()] = true;
      if (is_first && !reference.is_resolved() && resolve(caller, reference)) ++count;
    }
    return count;
  }

 private:
  bool resolve(VmClass caller, CachedReference reference) {
    using enum ConstantPool::Tag;
    const ConstantPool pool = caller.constants();
    const size_t member = reference.constant();
    if (!pool.has(member, kField) && !pool.has(member, kMethod) && !pool.has(member, kInterfaceMethod)) return false;
    const size_t constant = pool.class_of_member(member);
    if (pool.has(constant, kResolvedClass))
      return resolve_in(caller, VmClass(pool.resolved_class(constant)), reference);
    if (!pool.has(constant, kUnresolvedClass)) return false;
    if (pool.class_name(constant) == caller.name()) return resolve_in(caller, caller, reference);
    const auto found = assumed_.find(pool.class_name(constant));
    if (found == assumed_.end() || !Resolver::may_access(caller, found->second) ||
        !resolve_in(caller, found->second, reference)) {
      return false;
    }
    assumptions()[found->second.address()].push_back(reference);
    return true;
  }

  bool resolve_in(VmClass caller, VmClass named, CachedReference reference) {
    if (named.is_array()) return false;
    const ConstantPool pool = caller.constants();
    const Signature signature = pool.signature_of_member(reference.constant());
    if (pool.has(reference.constant(), ConstantPool::Tag::kField)) {
      const std::optional<VmField> field = resolver_.resolve_field(caller, named, signature);
      if (field) reference.resolve(*field, may_write(caller, *field, reference));
      return field.has_value();
    }
    if (pool.has(reference.constant(), ConstantPool::Tag::kInterfaceMethod) != named.flags().is_interface())
      return false;
    const std::optional<ResolvedCall> call = Resolver::resolve_call(caller, named, signature);
    if (call) reference.resolve(*call);
    return call.has_value();
  }

  std::unordered_map<std::string_view, VmClass> assumed_;
  Resolver resolver_;
};

}  // namespace

namespace internal {

jint References::resolveEach(JNIEnv* env, jobjectArray callers, jobjectArray assumed) {
  Resolution resolution(to_classes(env, assumed));
  jint count = 0;
  for (const VmClass caller : to_classes(env, callers)) count += resolution.resolve_all(caller);
  return count;
}

void References::forget(JNIEnv* env, jclass type) {
  const auto found = assumptions().find(VmClass::of(env, type).address());
  if (found == assumptions().end()) return;
  for (const CachedReference reference : std::exchange(found->second, {})) reference.forget();
}

}  // namespace internal

RegJNIRec references_natives() { return REG_JNI(register_zygote_internal_References); }

}  // namespace zygote
