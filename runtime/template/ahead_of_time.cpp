#include "runtime/template/ahead_of_time.h"

#include <algorithm>
#include <optional>
#include <thread>

#include "AheadOfTime_jni.h"
#include "base/text.h"
#include "runtime/hotspot/profile_room.h"
#include "runtime/hotspot/white_box.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

struct Compilation {
  std::vector<VmMethod> chosen;
  std::vector<VmMethod> kept_from_inlining;
  size_t count = 0;
};

// This is never destroyed, because a thread may still define a class while exit() runs destructors.
Compilation& compilation() {
  static auto* const instance = new Compilation;
  return *instance;
}

const WhiteBox& white_box() { return TemplateContext::instance().white_box.value(); }

void compile_each(JNIEnv* env, std::span<const VmMethod> methods, int tier) {
  constexpr size_t kLongestQueue = 50;  // HotSpot searches its whole queue for each method.
  for (size_t index = 0; index < methods.size() + kLongestQueue; ++index) {
    if (index < methods.size()) white_box().start_compiling(env, methods[index], tier);
    while (index >= kLongestQueue && white_box().is_being_compiled(env, methods[index - kLongestQueue])) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

// C1 leaves it to the running code to resolve the class of a `new` only if it expects C2 to follow. Otherwise that code
// creates an instance without asking the loader, so a `new` takes its class too.
std::vector<std::string_view> classes_taken_by(VmMethod method) {
  static const bool has_only_c1 = TemplateContext::instance().tiers->tier_of_new_code() == 1;
  return method.taken_classes(has_only_c1);
}

// HotSpot itself never compiles a method of more than 8000 bytes.
bool is_worth_compiling(VmMethod method) {
  constexpr size_t kHugeMethod = 8000;
  return !method.is_compiled() && !method.bytecode().empty() && method.bytecode().size() <= kHugeMethod;
}

bool calls_intern(VmClass type) {
  const ConstantPool pool = type.constants();
  for (size_t index = 0; index < pool.size(); ++index) {
    if (pool.has(index, ConstantPool::Tag::kMethod) && pool.signature_of_member(index).name.text() == "intern" &&
        pool.class_name(pool.class_of_member(index)) == "java/lang/String") {
      return true;
    }
  }
  return false;
}

std::vector<VmMethod> listed_methods(JNIEnv* env, jclass type, jstring list) {
  const std::string labels = concat(' ', jni::to_utf8(env, list), ' ');
  if (trim(labels).empty()) return {};
  std::vector<VmMethod> methods;
  std::ranges::copy_if(VmClass::of(env, type).methods(), std::back_inserter(methods), [&](VmMethod method) {
    return labels.find(concat(' ', method.label(), ' ')) != std::string::npos;
  });
  return methods;
}

// HotSpot keeps names in the modified UTF-8 of JNI. An empty one becomes null.
jni::LocalRef<jobjectArray> to_binary_names(JNIEnv* env, std::span<const std::string_view> names) {
  static jni::JavaClass string_class("java/lang/String");
  auto array = jni::adopt(env, env->NewObjectArray(static_cast<jsize>(names.size()), string_class.get(env), nullptr));
  for (jsize index = 0; const std::string_view internal_name : names) {
    std::string name(internal_name);
    std::ranges::replace(name, '/', '.');
    if (!name.empty())
      env->SetObjectArrayElement(array.get(), index, jni::adopt(env, env->NewStringUTF(name.c_str())).get());
    ++index;
  }
  return array;
}

}  // namespace

namespace internal {

jni::LocalRef<jclass> AheadOfTime::loadedClass(JNIEnv* env, jobject loader, jstring name) {
  static auto* const find = TemplateContext::instance().vm.jdk_function<jclass(JNIEnv*, jobject, jstring)>(
      "libjava.so", "Java_java_lang_ClassLoader_findLoadedClass0");
  return jni::adopt(env, find(env, loader, name));
}

jni::LocalRef<jobjectArray> AheadOfTime::unresolvedClasses(JNIEnv* env, jclass type) {
  return to_binary_names(env, VmClass::of(env, type).unresolved_classes());
}

jni::LocalRef<jobjectArray> AheadOfTime::takenClasses(JNIEnv* env, jclass type, jstring methods) {
  std::vector<std::string_view> names;
  for (const VmMethod method : listed_methods(env, type, methods)) {
    std::ranges::copy(classes_taken_by(method), std::back_inserter(names));
  }
  return to_binary_names(env, names);
}

jni::LocalRef<jobjectArray> AheadOfTime::methodsOf(JNIEnv* env, jclass type) {
  std::vector<std::string> labels;
  for (const VmMethod method : VmClass::of(env, type).methods()) labels.push_back(method.label());
  return to_binary_names(env, std::vector<std::string_view>(labels.begin(), labels.end()));
}

void AheadOfTime::resolveClass(JNIEnv* env, jclass type, jint index) {
  static jni::JavaClass class_class("java/lang/Class");
  static jni::JavaClass pool_class("jdk/internal/reflect/ConstantPool");
  static jni::JavaMethod get_pool(class_class, "getConstantPool", "()Ljdk/internal/reflect/ConstantPool;");
  static jni::JavaMethod get_class_at(pool_class, "getClassAt", "(I)Ljava/lang/Class;");
  get_class_at.call<jni::LocalRef<>>(env, get_pool.call<jni::LocalRef<>>(env, type).get(), index);
}

void AheadOfTime::forbidInlining(JNIEnv* env, jclass type, bool is_only_for_takers) {
  for (const VmMethod method : VmClass::of(env, type).methods()) {
    if (is_only_for_takers && classes_taken_by(method).empty()) continue;
    if (!white_box().forbid_inlining(env, method, true)) compilation().kept_from_inlining.push_back(method);
  }
}

void AheadOfTime::choose(JNIEnv* env, jclass type, jstring methods, bool includes_takers) {
  static const size_t room = TemplateContext::instance().tiers->tier_of_new_code() ? room_for_compiled_methods() : 0;
  const std::vector<VmMethod> listed = listed_methods(env, type, methods);
  if (listed.empty()) return;
  // Compiling a method interns its literals, which such a class could notice.
  const bool avoids_literals = calls_intern(VmClass::of(env, type));
  for (const VmMethod method : listed) {
    if (avoids_literals && method.may_have_literals()) continue;
    if (compilation().count < room && is_worth_compiling(method) &&
        (includes_takers || classes_taken_by(method).empty())) {
      compilation().chosen.push_back(method);
      ++compilation().count;
    }
  }
}

void AheadOfTime::compileChosen(JNIEnv* env) {
  if (const std::optional<int> tier = TemplateContext::instance().tiers->tier_of_new_code()) {
    compile_each(env, std::exchange(compilation().chosen, {}), *tier);
  }
}

void AheadOfTime::finish(JNIEnv* env) {
  for (const VmMethod method : std::exchange(compilation().kept_from_inlining, {})) {
    white_box().forbid_inlining(env, method, false);
  }
}

void AheadOfTime::discardCompiledCode(JNIEnv* env) {
  if (compilation().count > 0) white_box().discard_all_compiled_code(env);
}

}  // namespace internal

RegJNIRec ahead_of_time_natives() { return REG_JNI(register_zygote_internal_AheadOfTime); }

}  // namespace zygote
