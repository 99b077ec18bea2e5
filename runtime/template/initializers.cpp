#include "runtime/template/initializers.h"

#include <algorithm>

#include "PureInitializers_jni.h"
#include "runtime/hotspot/pure_initializers.h"
#include "runtime/template/references.h"

namespace zygote {
namespace internal {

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
  forget_static_calls_to(initialized);
  const ConstantPool pool = initialized.constants();
  for (size_t index = 0; index < pool.size(); ++index) {
    if (pool.has(index, ConstantPool::Tag::kResolvedClass) && pool.resolved_class(index) == initialized.address())
      pool.forget_class(index);
  }
}

}  // namespace internal

RegJNIRec pure_initializers_natives() { return REG_JNI(register_zygote_internal_PureInitializers); }

}  // namespace zygote
