#include "runtime/template/references.h"

#include <array>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "References_jni.h"
#include "runtime/hotspot/resolver.h"

namespace zygote {
namespace {

// Has the callers whose references assume that a name means a certain class, by that class's address. It is never
// destroyed, because a thread may still define a class while exit() runs destructors. Only the template adds keys, and
// before any of the program's code runs.
std::unordered_map<std::byte*, std::vector<VmClass>>& callers_that_assume() {
  static auto* const instance = new std::unordered_map<std::byte*, std::vector<VmClass>>;
  return *instance;
}

// A caller gets a new cache when it is redefined, so its references are looked up anew each time.
std::vector<CachedReference> references_that_assume(VmClass type, const std::vector<VmClass>& callers) {
  std::vector<CachedReference> found;
  for (const VmClass caller : callers) {
    const ConstantPool pool = caller.constants();
    for (const CachedReference reference : CachedReference::all_of(caller)) {
      if (!reference.is_resolved() || !pool.is_member(reference.constant())) continue;
      const size_t named = pool.class_of_member(reference.constant());
      if (pool.has(named, ConstantPool::Tag::kUnresolvedClass) && pool.class_name(named) == type.name())
        found.push_back(reference);
    }
  }
  return found;
}

std::vector<VmClass> to_classes(JNIEnv* env, jobjectArray array) {
  std::vector<VmClass> classes;
  for (jsize index = 0; index < env->GetArrayLength(array); ++index) {
    const jni::LocalRef<jclass> type(env, static_cast<jclass>(env->GetObjectArrayElement(array, index)));
    classes.push_back(VmClass::of(env, type.get()));
  }
  return classes;
}

// What matters about the instructions of the class whose references are being resolved. Every byte is tried as an
// instruction, so the sets may have too many operands.
struct Caller {
  explicit Caller(VmClass of) : type(of) {
    for (const VmMethod method : type.methods()) {
      const bool is_constructor = method.signature().name.text() == "<init>";
      for (std::basic_string_view<uint8_t> code = method.bytecode(); code.size() > 2; code.remove_prefix(1)) {
        const auto operand = std::bit_cast<uint16_t>(std::array{code[1], code[2]});
        if (Instruction{code[0]} == Instruction::kInvokeSpecial) special_calls.insert(operand);
        if (Instruction{code[0]} == Instruction::kPutField && !is_constructor) later_writes.insert(operand);
      }
    }
  }

  // Only a constructor of its own class may write a final field. HotSpot checks that on each write from elsewhere.
  [[nodiscard]] bool may_write(const VmField& field, CachedReference reference) const {
    return !field.flags.is_final() || (field.holder == type && !later_writes.contains(reference.operand()));
  }

  VmClass type;
  std::unordered_set<uint16_t> special_calls;
  std::unordered_set<uint16_t> later_writes;
};

class Resolution {
 public:
  explicit Resolution(const std::vector<VmClass>& assumed) {
    for (const VmClass type : assumed) assumed_.emplace(type.name(), type);
  }

  void resolve_all(const Caller& caller) {
    const ConstantPool pool = caller.type.constants();
    // An invokespecial of an interface's method has a second entry for the same constant.
    std::vector<bool> is_seen(pool.size());
    for (const CachedReference reference : CachedReference::all_of(caller.type)) {
      const size_t member = reference.constant();
      if (pool.is_member(member) && !is_seen[member] && !reference.is_resolved()) resolve(caller, reference);
      is_seen.at(member) = true;
    }
  }

 private:
  void resolve(const Caller& caller, CachedReference reference) {
    using enum ConstantPool::Tag;
    const ConstantPool pool = caller.type.constants();
    const size_t named = pool.class_of_member(reference.constant());
    if (pool.has(named, kResolvedClass)) {
      resolve_in(caller, VmClass(pool.resolved_class(named)), reference);
    } else if (pool.class_name(named) == caller.type.name()) {
      resolve_in(caller, caller.type, reference);
    } else if (const auto found = assumed_.find(pool.class_name(named));
               found != assumed_.end() && pool.has(named, kUnresolvedClass)) {
      if (Resolver::may_access(caller.type, found->second)) resolve_in(caller, found->second, reference);
      std::vector<VmClass>& callers = callers_that_assume()[found->second.address()];
      if (reference.is_resolved() && (callers.empty() || callers.back() != caller.type)) callers.push_back(caller.type);
    }
  }

  void resolve_in(const Caller& caller, VmClass named, CachedReference reference) {
    using enum ConstantPool::Tag;
    if (named.is_array()) return;
    const ConstantPool pool = caller.type.constants();
    const Signature signature = pool.signature_of_member(reference.constant());
    if (pool.has(reference.constant(), kField)) {
      const std::optional<VmField> field = resolver_.resolve_field(caller.type, named, signature);
      if (field) reference.resolve(*field, caller.may_write(*field, reference));
    } else if (pool.has(reference.constant(), named.flags().is_interface() ? kInterfaceMethod : kMethod)) {
      const bool is_special = caller.special_calls.contains(reference.operand());
      const std::optional<ResolvedCall> call = Resolver::resolve_call(caller.type, named, signature, is_special);
      if (call) reference.resolve(*call);
    }
  }

  std::unordered_map<std::string_view, VmClass> assumed_;
  Resolver resolver_;
};

}  // namespace

namespace internal {

void References::resolveEach(JNIEnv* env, jobjectArray callers, jobjectArray assumed) {
  if (!CachedReference::kIsSupported) return;
  Resolution resolution(to_classes(env, assumed));
  for (const VmClass caller : to_classes(env, callers)) resolution.resolve_all(Caller(caller));
}

void References::forget(JNIEnv* env, jclass type) {
  const VmClass assumed = VmClass::of(env, type);
  const auto callers = callers_that_assume().find(assumed.address());
  if (callers == callers_that_assume().end()) return;
  for (const CachedReference reference : references_that_assume(assumed, std::exchange(callers->second, {})))
    reference.forget();
}

}  // namespace internal

void forget_static_calls_to(VmClass type) {
  for (const CachedReference reference : references_that_assume(type, callers_that_assume()[type.address()])) {
    if (reference.is_static_call()) reference.forget();
  }
}

RegJNIRec references_natives() { return REG_JNI(register_zygote_internal_References); }

}  // namespace zygote
