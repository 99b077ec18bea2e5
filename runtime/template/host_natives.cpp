#include "runtime/template/host_natives.h"

#include <sys/random.h>
#include <unistd.h>

#include <array>

#include "HiddenClasses_jni.h"
#include "Host_jni.h"
#include "VmProperties_jni.h"
#include "base/digest.h"
#include "base/error.h"
#include "runtime/child/agent_watch.h"
#include "runtime/child/exit.h"
#include "runtime/child/gc_times.h"
#include "runtime/child/process_info.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/template/ahead_of_time.h"
#include "runtime/template/call_sites.h"
#include "runtime/template/custom_loaders.h"
#include "runtime/template/definitions.h"
#include "runtime/template/inflated_entries.h"
#include "runtime/template/initializers.h"
#include "runtime/template/kept_jars.h"
#include "runtime/template/program_threads.h"
#include "runtime/template/references.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

template <class Duration>
jlong in_milliseconds(Duration duration) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(duration).count();
}

jlong JNICALL startup_time(JNIEnv* /*env*/, jobject /*self*/) {
  return in_milliseconds(TemplateContext::instance().start_time.time_since_epoch());
}

// The result is never 0. Under java, some milliseconds have passed before main runs, and programs divide by the uptime.
jlong JNICALL uptime(JNIEnv* /*env*/, jobject /*self*/) {
  return 1 + in_milliseconds(std::chrono::steady_clock::now() - TemplateContext::instance().uptime_origin);
}

jobjectArray JNICALL vm_properties(JNIEnv* env, jclass /*raw_properties*/) {
  return jni::guard(env, [env] { return internal::VmProperties::list(env); });
}

}  // namespace

void replace_natives(JNIEnv* env, jclass type, std::span<const JNINativeMethod> methods) {
  env->RegisterNatives(type, methods.data(), static_cast<jint>(methods.size()));
  jni::throw_if_pending(env);
}

namespace internal {

void Host::watchFile(JNIEnv* env, jbyteArray path) { TemplateContext::instance().watch_file(jni::to_bytes(env, path)); }

bool Host::hasChanged(JNIEnv* env, jbyteArray path) {
  const std::map<std::string, FileStamp>& inputs = TemplateContext::instance().inputs;
  const auto input = inputs.find(jni::to_bytes(env, path));
  return input != inputs.end() && !input->second.is_current() && ::access(input->first.c_str(), R_OK) == 0;
}

void Host::log(JNIEnv* env, jstring message) {
  TemplateContext::instance().report_progress(jni::to_utf8(env, message));
}

jni::LocalRef<jbyteArray> Host::entropy(JNIEnv* env, jint size) {
  std::string bytes(static_cast<size_t>(size), '\0');
  check(getentropy(bytes.data(), bytes.size()), "cannot get random bytes");
  return jni::to_java_bytes(env, bytes);
}

// Linux has GRND_INSECURE only since 5.6.
jlong Host::seed(JNIEnv* /*env*/) {
  jlong seed = 0;
  if (getrandom(&seed, sizeof seed, GRND_INSECURE) < 0)
    check(getentropy(&seed, sizeof seed), "cannot get random bytes");
  return seed;
}

jni::LocalRef<jstring> Host::digest(JNIEnv* env, jbyteArray bytes, jint offset, jint length) {
  return jni::adopt(env, env->NewStringUTF(digest_of(jni::to_bytes(env, bytes, offset, length)).c_str()));
}

void Host::reinitialize(JNIEnv* env, jclass type) {
  jmethodID initializer = env->GetStaticMethodID(type, "<clinit>", "()V");
  jni::throw_if_pending(env);
  env->CallStaticVoidMethod(type, initializer);
  jni::throw_if_pending(env);
}

void Host::discardCompiledCode(JNIEnv* env, jclass type) { discard_compiled_code(env, type); }

void Host::reinitializeLibrary(JNIEnv* env, jstring file_name) {
  const VirtualMachine& vm = TemplateContext::instance().vm;
  vm.jdk_function<jint(JavaVM*, void*)>(jni::to_utf8(env, file_name), "JNI_OnLoad")(vm.get(), nullptr);
  jni::throw_if_pending(env);
}

jni::LocalRef<jobjectArray> Host::instancesOf(JNIEnv* env, jclass type) { return instances_of(env, type); }

void Host::interceptExit(JNIEnv* env, jclass shutdown) {
  replace_natives(
      env, shutdown,
      std::array{jni::native_method("beforeHalt", "()V", before_halt), jni::native_method("halt0", "(I)V", halt)});
}

void Host::interceptUptime(JNIEnv* env, jclass management) {
  replace_natives(env, management,
                  std::array{jni::native_method("getStartupTime", "()J", startup_time),
                             jni::native_method("getUptime0", "()J", uptime)});
}

void Host::interceptVmProperties(JNIEnv* env, jclass raw_properties) {
  replace_natives(env, raw_properties,
                  std::array{jni::native_method("vmProperties", "()[Ljava/lang/String;", vm_properties)});
}

void Host::afterShutdownHooks(JNIEnv* env) { after_shutdown_hooks(env); }

}  // namespace internal

std::span<const RegJNIRec> runtime_natives() {
  static const std::array kTable{REG_JNI(register_zygote_internal_Host),
                                 REG_JNI(register_zygote_internal_HiddenClasses),
                                 ahead_of_time_natives(),
                                 call_site_linking_natives(),
                                 custom_loaders_natives(),
                                 definitions_natives(),
                                 inflated_entries_natives(),
                                 kept_jars_natives(),
                                 loader_data_natives(),
                                 pure_initializers_natives(),
                                 ready_lambdas_natives(),
                                 references_natives(),
                                 gc_times_natives(),
                                 process_info_natives(),
                                 program_threads_natives(),
                                 agent_watch_natives()};
  return kTable;
}

}  // namespace zygote
