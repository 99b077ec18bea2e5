#include "runtime/hotspot/loaded_classes.h"

#include <algorithm>
#include <memory>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/metadata.h"
#include "runtime/natives/jni/calls.h"
#include "runtime/natives/jni/exceptions.h"

namespace zygote {
namespace {

void check_tool(jvmtiError error, std::string_view action) {
  if (error != JVMTI_ERROR_NONE) throw Error(concat("cannot ", action, ": JVMTI error ", static_cast<int>(error)));
}

struct ToolDeleter {
  jvmtiEnv* tool;
  void operator()(void* memory) const { tool->Deallocate(static_cast<unsigned char*>(memory)); }
};

template <class T>
using ToolMemory = std::unique_ptr<T, ToolDeleter>;

jvmtiEnv* tool_interface_of(JNIEnv* env) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  return new_jvmti_env(vm);
}

// Turns the signature "Ljava/util/Map$Entry;" into "java.util.Map$Entry". The result is empty for an array, and for a
// class made by Lookup.defineHiddenClass(), whose signature contains a dot.
std::string binary_name(jvmtiEnv* tool, jclass type) {
  char* text = nullptr;
  check_tool(tool->GetClassSignature(type, &text, nullptr), "name a class");
  const ToolMemory<char> owner(text, {tool});
  const std::string_view signature = text;
  if (!signature.starts_with('L') || signature.find('.') != std::string_view::npos) return {};
  std::string name(signature.substr(1, signature.size() - 2));
  std::ranges::replace(name, '/', '.');
  return name;
}

std::set<std::string> hot_methods(VmClass type) {
  std::set<std::string> labels;
  for (const VmMethod method : type.methods()) {
    if (method.is_hot()) labels.insert(method.label());
  }
  labels.erase("<clinit>()V");
  return labels;
}

// Takes over a list that JVMTI has returned, and visits the classes in it that can be loaded by name.
void visit_classes(JNIEnv* env, jvmtiEnv* tool, std::span<jclass> classes,
                   const std::function<void(ProfiledClass, jobject)>& visit) {
  const ToolMemory<jclass> owner(classes.data(), {tool});
  for (jclass each : classes) {
    const jni::LocalRef<jclass> type(env, each);
    jobject found = nullptr;
    check_tool(tool->GetClassLoader(type.get(), &found), "find a class's loader");
    const jni::LocalRef<jobject> loader(env, found);
    std::string name = binary_name(tool, type.get());
    const bool is_generated = name.find("$Proxy") != std::string::npos && name.find("proxy") != std::string::npos;
    if (name.empty() || is_generated || name.starts_with("zygote.")) continue;
    visit({.name = std::move(name), .methods = hot_methods(VmClass::of(env, type.get()))}, loader.get());
  }
}

}  // namespace

jvmtiEnv* new_jvmti_env(JavaVM* vm) {
  void* tool = nullptr;
  if (vm->GetEnv(&tool, JVMTI_VERSION_1_2) != JNI_OK) throw Error("this VM has no JVMTI");
  return static_cast<jvmtiEnv*>(tool);
}

bool is_built_in_loader(JNIEnv* env, jobject loader) {
  static jni::JavaClass built_in("jdk/internal/loader/BuiltinClassLoader");
  return loader == nullptr || env->IsInstanceOf(loader, built_in.get(env)) == JNI_TRUE;
}

std::vector<ProfiledClass> profile_built_in_classes(JNIEnv* env) {
  jvmtiEnv* const tool = tool_interface_of(env);
  jint count = 0;
  jclass* classes = nullptr;
  check_tool(tool->GetLoadedClasses(&count, &classes), "list the loaded classes");
  std::vector<ProfiledClass> found;
  visit_classes(env, tool, {classes, static_cast<size_t>(count)}, [&](ProfiledClass each, jobject loader) {
    if (is_built_in_loader(env, loader)) found.push_back(std::move(each));
  });
  std::ranges::sort(found, {}, &ProfiledClass::name);
  return found;
}

void visit_classes_of_loader(JNIEnv* env, jobject loader, const std::function<void(ProfiledClass, jobject)>& visit) {
  jvmtiEnv* const tool = tool_interface_of(env);
  jint count = 0;
  jclass* classes = nullptr;
  check_tool(tool->GetClassLoaderClasses(loader, &count, &classes), "list a loader's classes");
  visit_classes(env, tool, {classes, static_cast<size_t>(count)}, visit);
}

// Retransforming a class without a transformer redefines it with the same code. HotSpot discards the compiled code of
// any class that is redefined.
void discard_compiled_code(JNIEnv* env, jclass type) {
  jvmtiEnv* const tool = tool_interface_of(env);
  jvmtiCapabilities capabilities{};
  capabilities.can_retransform_classes = 1;
  check_tool(tool->AddCapabilities(&capabilities), "get the right to retransform classes");
  check_tool(tool->RetransformClasses(1, &type), "retransform a class");
  tool->DisposeEnvironment();
}

jni::LocalRef<jobjectArray> instances_of(JNIEnv* env, jclass type) {
  constexpr jlong kTag = 1;
  jvmtiEnv* const tool = tool_interface_of(env);
  jvmtiCapabilities capabilities{};
  capabilities.can_tag_objects = 1;
  check_tool(tool->AddCapabilities(&capabilities), "tag objects");
  const auto tag = [](jlong /*class_tag*/, jlong /*size*/, jlong* own_tag, void* /*data*/) {
    *own_tag = kTag;
    return JVMTI_ITERATION_CONTINUE;
  };
  check_tool(tool->IterateOverInstancesOfClass(type, JVMTI_HEAP_OBJECT_EITHER, tag, nullptr), "walk the heap");
  jint count = 0;
  jobject* objects = nullptr;
  check_tool(tool->GetObjectsWithTags(1, &kTag, &count, &objects, nullptr), "collect objects");
  const ToolMemory<jobject> owner(objects, {tool});
  jni::LocalRef<jobjectArray> array = jni::adopt(env, env->NewObjectArray(count, type, nullptr));
  for (jint i = 0; i < count; ++i) env->SetObjectArrayElement(array.get(), i, jni::LocalRef(env, objects[i]).get());
  return array;
}

}  // namespace zygote
