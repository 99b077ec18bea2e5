#include "runtime/template/references.h"

#include <array>
#include <bit>
#include <unordered_map>

#include "PureInitializers_jni.h"
#include "References_jni.h"
#include "runtime/hotspot/pure_initializers.h"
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
                  method.bytecode().find(instruction.data(), 0, instruction.size()) == std::string_view::npos;
         });
}

class Resolution {
 public:
  explicit Resolution(const std::vector<VmClass>& assumed) {
    for (const VmClass type : assumed) assumed_.emplace(type.name(), type);
  }

  void resolve_all(VmClass caller) {
    // An invokespecial of an interface's method has a second entry for the same constant.
    std::vector<bool> is_seen(caller.constants().size());
    for (const CachedReference reference : CachedReference::all_of(caller)) {
      if (!is_seen.at(reference.constant()) && !reference.is_resolved()) resolve(caller, reference);
      is_seen[reference.constant()] = true;
    }
  }

 private:
  void resolve(VmClass caller, CachedReference reference) {
    using enum ConstantPool::Tag;
    const ConstantPool pool = caller.constants();
    const size_t member = reference.constant();
    if (!pool.has(member, kField) && !pool.has(member, kMethod) && !pool.has(member, kInterfaceMethod)) return;
    const size_t named = pool.class_of_member(member);
    if (pool.has(named, kResolvedClass)) {
      resolve_in(caller, VmClass(pool.resolved_class(named)), reference);
    } else if (pool.class_name(named) == caller.name()) {
      resolve_in(caller, caller, reference);
    } else if (const auto found = assumed_.find(pool.class_name(named));
               found != assumed_.end() && pool.has(named, kUnresolvedClass)) {
      if (Resolver::may_access(caller, found->second)) resolve_in(caller, found->second, reference);
      if (reference.is_resolved()) assumptions()[found->second.address()].push_back(reference);
    }
  }

  void resolve_in(VmClass caller, VmClass named, CachedReference reference) {
    using enum ConstantPool::Tag;
    if (named.is_array()) return;
    const ConstantPool pool = caller.constants();
    const Signature signature = pool.signature_of_member(reference.constant());
    if (pool.has(reference.constant(), kField)) {
      if (const std::optional<VmField> field = resolver_.resolve_field(caller, named, signature)) {
        reference.resolve(*field, may_write(caller, *field, reference));
      }
    } else if (pool.has(reference.constant(), named.flags().is_interface() ? kInterfaceMethod : kMethod)) {
      if (const std::optional<ResolvedCall> call = Resolver::resolve_call(caller, named, signature))
        reference.resolve(*call);
    }
  }

  std::unordered_map<std::string_view, VmClass> assumed_;
  Resolver resolver_;
};

}  // namespace

namespace internal {

void References::resolveEach(JNIEnv* env, jobjectArray callers, jobjectArray assumed) {
  Resolution resolution(to_classes(env, assumed));
  for (const VmClass caller : to_classes(env, callers)) resolution.resolve_all(caller);
}

void References::forget(JNIEnv* env, jclass type) {
  const auto found = assumptions().find(VmClass::of(env, type).address());
  if (found == assumptions().end()) return;
  for (const CachedReference reference : std::exchange(found->second, {})) reference.forget();
}

bool PureInitializers::hasDefaultMethod(JNIEnv* env, jclass type) {
  return std::ranges::any_of(VmClass::of(env, type).methods(), [](VmMethod method) {
    return !method.flags().is_abstract() && !method.flags().is_static();
  });
}

bool PureInitializers::isPure(JNIEnv* env, jclass type) { return has_pure_initializer(VmClass::of(env, type)); }

// The interpreter lets a resolved static call through once its class is initialized. The JIT crashes on a resolved
// constant whose class it cannot find by name.
void PureInitializers::prepareToHide(JNIEnv* env, jclass type) {
  const VmClass initialized = VmClass::of(env, type);
  for (const CachedReference reference : assumptions()[initialized.address()]) {
    if (reference.is_static_call()) reference.forget();
  }
  const ConstantPool pool = initialized.constants();
  for (size_t index = 0; index < pool.size(); ++index) {
    if (pool.has(index, ConstantPool::Tag::kResolvedClass) && pool.resolved_class(index) == initialized.address())
      pool.forget_class(index);
  }
}

}  // namespace internal

RegJNIRec pure_initializers_natives() { return REG_JNI(register_zygote_internal_PureInitializers); }
RegJNIRec references_natives() { return REG_JNI(register_zygote_internal_References); }

}  // namespace zygote
