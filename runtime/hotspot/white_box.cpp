#include "runtime/hotspot/white_box.h"

#include <span>

#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/natives/jni/exceptions.h"

namespace zygote {
namespace {

constexpr const char* kEnqueue = "enqueueMethodForCompilation0";
constexpr const char* kIsQueued = "isMethodQueuedForCompilation0";
constexpr const char* kForbidInlining = "testSetDontInlineMethod0";
constexpr const char* kDiscardAll = "deoptimizeAll";
constexpr const char* kCollectYoung = "youngGC";
constexpr const char* kForceSafepoint = "forceSafepoint";

// While this object exists, the thread uses a copy of JNI's table of functions, which the owner may change.
class OwnJniTable {
 public:
  explicit OwnJniTable(JNIEnv* env) : env_(env), usual_(env->functions), table_(*usual_) { env_->functions = &table_; }
  OwnJniTable(const OwnJniTable&) = delete;
  OwnJniTable& operator=(const OwnJniTable&) = delete;
  ~OwnJniTable() { env_->functions = usual_; }

  JNINativeInterface_* operator->() { return &table_; }

 private:
  JNIEnv* env_;
  const JNINativeInterface_* usual_;
  JNINativeInterface_ table_;
};

std::map<std::string, void*>* functions_being_registered = nullptr;

jint JNICALL note_functions(JNIEnv* /*env*/, jclass /*type*/, const JNINativeMethod* methods, jint count) {
  for (const JNINativeMethod& method : std::span(methods, static_cast<size_t>(count))) {
    functions_being_registered->emplace(method.name, method.fnPtr);
  }
  return JNI_OK;
}

}  // namespace

// HotSpot hands the functions to RegisterNatives, but only while the flag is on.
WhiteBox::WhiteBox(JNIEnv* env, jclass type) {
  jmethodID register_natives = env->GetStaticMethodID(type, "registerNatives", "()V");
  jni::throw_if_pending(env);
  const TemporaryVmFlag is_enabled("WhiteBoxAPI", 1);
  OwnJniTable table(env);
  table->RegisterNatives = note_functions;
  functions_being_registered = &functions_;
  env->CallStaticVoidMethod(type, register_natives);
  jni::throw_if_pending(env);
  for (const char* name : {kEnqueue, kIsQueued, kForbidInlining, kDiscardAll, kCollectYoung, kForceSafepoint}) {
    if (!functions_.contains(name)) throw Error(concat("this VM cannot be forked: its WhiteBox has no ", name));
  }
}

// The functions take a java.lang.reflect.Method, and pass it to FromReflectedMethod, which would initialize its class.
// All that they need is a jmethodID, which is the address of a pointer to the Method. So we give them that as the
// object, and have FromReflectedMethod hand it back.
template <class... Arguments>
jboolean WhiteBox::call_for_method(JNIEnv* env, const char* name, VmMethod method, Arguments... arguments) const {
  std::byte* address = method.address();
  OwnJniTable table(env);
  table->FromReflectedMethod = [](JNIEnv* /*env*/, jobject id) { return reinterpret_cast<jmethodID>(id); };
  auto* const function = reinterpret_cast<jboolean (*)(JNIEnv*, jobject, void*, Arguments...)>(functions_.at(name));
  const jboolean result = function(env, nullptr, &address, arguments...);
  jni::throw_if_pending(env);
  return result;
}

void WhiteBox::start_compiling(JNIEnv* env, VmMethod method, jint tier) const {
  constexpr jint kFromItsStart = -1;
  call_for_method(env, kEnqueue, method, tier, kFromItsStart);
}

bool WhiteBox::is_being_compiled(JNIEnv* env, VmMethod method) const {
  return call_for_method(env, kIsQueued, method) == JNI_TRUE;
}

bool WhiteBox::forbid_inlining(JNIEnv* env, VmMethod method, bool is_forbidden) const {
  return call_for_method(env, kForbidInlining, method, static_cast<jboolean>(is_forbidden)) == JNI_TRUE;
}

void WhiteBox::call(JNIEnv* env, const char* name) const {
  reinterpret_cast<void (*)(JNIEnv*, jobject)>(functions_.at(name))(env, nullptr);
}

void WhiteBox::discard_all_compiled_code(JNIEnv* env) const { call(env, kDiscardAll); }
void WhiteBox::collect_young(JNIEnv* env) const { call(env, kCollectYoung); }
void WhiteBox::force_safepoint(JNIEnv* env) const { call(env, kForceSafepoint); }

}  // namespace zygote
