#include "runtime/template/call_sites.h"

#include <array>
#include <map>
#include <optional>

#include "CallSiteLinking_jni.h"
#include "CallSites_jni.h"
#include "ReadyLambdas_jni.h"
#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/metadata.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/wrapped_natives.h"

namespace zygote {
namespace {

std::optional<VmClass> caller_of_lambda;

// To add a class to a nest, the JVM would resolve the constant that names the nest's host.
jclass JNICALL define_apart(JNIEnv* env, jclass self, jobject loader, jclass lookup, jstring name, jbyteArray bytes,
                            jint offset, jint length, jobject domain, jboolean initializes, jint flags, jobject data) {
  constexpr jint kJoinsNest = 1;
  if ((flags & kJoinsNest) != 0 && VmClass::of(env, lookup) == caller_of_lambda) {
    flags -= kJoinsNest;
    initializes = JNI_FALSE;
  }
  return original<define_apart>(env, self, loader, lookup, name, bytes, offset, length, domain, initializes, flags,
                                data);
}

}  // namespace

namespace internal {

void CallSiteLinking::surveyNests(JNIEnv* env, jclass member, jclass host) {
  if (VmClass::of(env, member).nest_host() != VmClass::of(env, host)) {
    throw Error("this VM cannot be forked: it has no InstanceKlass::_nest_host");
  }
}

void CallSiteLinking::interceptDefinitions(JNIEnv* env, jclass class_loader) {
  replace_natives(env, class_loader,
                  std::array{kClassLoaderNatives.wrap<define_apart>("defineClass0", kDefineByLookup)});
}

void CallSiteLinking::startDefiningApart(JNIEnv* env, jclass caller) { caller_of_lambda = VmClass::of(env, caller); }

void CallSiteLinking::stopDefiningApart(JNIEnv* /*env*/) { caller_of_lambda.reset(); }

void ReadyLambdas::joinNest(JNIEnv* env, jclass member, jclass host) {
  VmClass::of(env, member).set_nest_host(VmClass::of(env, host));
}

}  // namespace internal

RegJNIRec call_site_linking_natives() { return REG_JNI(register_zygote_internal_CallSiteLinking); }
RegJNIRec ready_lambdas_natives() { return REG_JNI(register_zygote_internal_ReadyLambdas); }

jni::LocalRef<jobjectArray> list_call_sites(JNIEnv* env, const std::vector<ProfiledClass>& classes) {
  std::vector<std::string> lines;
  for (const ProfiledClass& each : classes) {
    for (const std::string& site : each.call_sites) lines.push_back(concat(each.name, ' ', site));
  }
  return jni::to_java_strings(env, lines);
}

void start_recording_call_sites(JNIEnv* env) { internal::CallSites::startRecording(env); }

// A site is recorded with only the name of its class, so that it keeps no loader alive.
void add_recorded_call_sites(JNIEnv* env, ProfileContents& run) {
  std::map<std::string, std::set<std::string>> sites_by_class;
  for (const std::string& line : jni::to_strings(env, internal::CallSites::recordedSites(env).get())) {
    const size_t space = line.find(' ');
    sites_by_class[line.substr(0, space)].insert(line.substr(space + 1));
  }
  const auto add_to = [&sites_by_class](std::vector<ProfiledClass>& classes) {
    for (ProfiledClass& each : classes) each.call_sites = sites_by_class[each.name];
  };
  add_to(run.classes);
  for (ProfiledLoader& loader : run.loaders) add_to(loader.classes);
}

}  // namespace zygote
