#include "runtime/template/virtual_machine.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "runtime/natives/jni/jni.h"

namespace zygote {
namespace {

// These options come before the user's, so that the user's override them.
constexpr auto kOwnOptions = std::to_array<std::string_view>({
    "-Djava.class.path=",  // SystemClassPath.java fills in the class path later.
    "-Dsun.java.launcher=SUN_STANDARD",
    // The performance counters are in a shared mapping, and the first child to exit would delete its file.
    "-XX:-UsePerfData",
    "-XX:CompileCommand=quiet",
});

// The JIT must not compile these methods. The build collects them from the calls of JitExclusion.require() in the
// repairs.
constexpr auto kJitExclusions = std::to_array<std::string_view>({ZYGOTE_JIT_EXCLUSIONS});

jstring (*new_platform_string)(JNIEnv*, const char*) = nullptr;

void* load_library(const std::string& path, int flags) {
  void* const library = dlopen(path.c_str(), flags);
  if (library == nullptr) throw Error(concat("cannot load the VM: ", dlerror()));
  return library;
}

template <class Function>
Function* find_function(void* library, const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) throw Error(concat("this JDK cannot be forked: it does not export ", name));
  return reinterpret_cast<Function*>(address);
}

std::optional<size_t> parse_stack_size(std::string_view text) {
  const size_t unit =
      text.empty() ? 0 : std::string_view("kmgt").find(static_cast<char>(std::tolower(text.back()))) + 1;
  const std::optional<uint64_t> count = parse_integer<uint64_t>(text.substr(0, text.size() - (unit != 0 ? 1 : 0)));
  return count ? std::optional(static_cast<size_t>(*count << (10 * unit))) : std::nullopt;
}

// Exports jdk.internal.misc to the boot loader's unnamed module, which holds our Java classes and none of the
// program's. It calls the native addExports0, which tells only the JVM. The usual Java method would link a lambda, and
// that must not happen before PropertyTrace has started, which itself needs this export.
void export_internals_to_runtime(JNIEnv* env) {
  static jni::JavaClass class_class("java/lang/Class");
  static jni::JavaClass module_class("java/lang/Module");
  static jni::JavaClass own_class("zygote/internal/Host");
  static jni::JavaMethod module_of(class_class, "getModule", "()Ljava/lang/Module;");
  static jni::JavaMethod add_exports(module_class, "addExports0",
                                     "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V");
  const auto base = module_of.call<jni::LocalRef<>>(env, class_class.get(env));
  const auto own = module_of.call<jni::LocalRef<>>(env, own_class.get(env));
  add_exports.call_static<void>(env, base.get(), jni::to_java_string(env, "jdk.internal.misc").get(), own.get());
}

}  // namespace

VirtualMachine::VirtualMachine(const TemplateSpec& spec)
    : spec_(spec),
      jdk_(find_jdk(spec.java_home)),
      library_(load_library(jdk_.libjvm(), RTLD_NOW | RTLD_GLOBAL)),
      before_halt_(find_function<void()>(library_, "JVM_BeforeHalt")),
      halt_(find_function<void(jint)>(library_, "JVM_Halt")) {}

size_t VirtualMachine::main_stack_size() const {
  constexpr size_t kSmallest = size_t{64} << 10;  // This is enough for the JVM to report that -Xss is too small.
  size_t size = 0;
  for (const std::string_view option : spec_.vm_options) {
    if (option.starts_with("-Xss")) size = parse_stack_size(option.substr(4)).value_or(size);
  }
  if (size != 0) return std::max(size, kSmallest);
  // The JVM reports its default stack size only through the arguments structure of JNI 1.1.
  struct {
    jint version = JNI_VERSION_1_1;
    char** properties = nullptr;
    jint check_source = 0;
    jint native_stack_size = 0;
    jint java_stack_size = 0;
    std::array<void*, 16> rest{};
  } defaults;
  find_function<jint(void*)>(library_, "JNI_GetDefaultJavaVMInitArgs")(&defaults);
  return static_cast<size_t>(defaults.java_stack_size);
}

JNIEnv* VirtualMachine::create() {
  constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";
  if (spec_.library_path) {
    setenv(kLibraryPath, spec_.library_path->c_str(), 1);
  } else {
    unsetenv(kLibraryPath);
  }
  std::vector<std::string> words(kOwnOptions.begin(), kOwnOptions.end());
  for (const std::string_view methods : kJitExclusions) words.push_back(concat("-XX:CompileCommand=exclude,", methods));
  words.push_back(concat("-Xbootclasspath/a:", installed_file("lib/zygote/runtime.jar")));
  if (spec_.platform) words.push_back(concat("-Xbootclasspath/a:", installed_file("lib/zygote/zygote.jar")));
  if (spec_.is<CheckpointTemplate>())
    words.push_back(concat("-Xbootclasspath/a:", installed_file("lib/zygote/crac.jar")));
  // Where compiled code throws an exception often, HotSpot starts to omit the stack trace. If that happened in the
  // template, a child would get no trace even the first time. Our own workload for the JDK never throws that often.
  if (spec_.is<JavacTemplate>() || spec_.is<WarmTemplate>() || spec_.is<StartedTemplate>() || !spec_.preload.empty())
    words.emplace_back("-XX:-OmitStackTraceInFastThrow");
  words.insert(words.end(), spec_.vm_options.begin(), spec_.vm_options.end());
  std::vector<JavaVMOption> options;
  options.reserve(words.size());
  for (std::string& word : words) options.push_back({.optionString = word.data()});

  JavaVMInitArgs arguments{jni::kVersion, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  void* env = nullptr;
  if (find_function<decltype(JNI_CreateJavaVM)>(library_, "JNI_CreateJavaVM")(&vm_, &env, &arguments) != JNI_OK) {
    throw Error("the VM did not start");
  }
  new_platform_string = jdk_function<jstring(JNIEnv*, const char*)>("libjava.so", "JNU_NewStringPlatform");
  export_internals_to_runtime(static_cast<JNIEnv*>(env));
  return static_cast<JNIEnv*>(env);
}

void VirtualMachine::load_jdk_library(std::string_view library) const {
  load_library(concat(jdk_.home, "/lib/", library), RTLD_LAZY);
}

void* VirtualMachine::jdk_symbol(std::string_view library, const char* name) const {
  return find_function<void>(load_library(concat(jdk_.home, "/lib/", library), RTLD_LAZY | RTLD_NOLOAD), name);
}

jni::LocalRef<jstring> platform_string(JNIEnv* env, const std::string& bytes) {
  return jni::adopt(env, new_platform_string(env, bytes.c_str()));
}

}  // namespace zygote
