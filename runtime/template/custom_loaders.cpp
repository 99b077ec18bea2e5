#include "runtime/template/custom_loaders.h"

#include <algorithm>
#include <optional>

#include "CustomLoaders_jni.h"
#include "LoaderData_jni.h"
#include "LoaderProfile_jni.h"
#include "LoaderRecord_jni.h"
#include "base/text.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/hotspot/loader_data.h"
#include "runtime/image/opened_jars.h"
#include "runtime/template/call_sites.h"
#include "runtime/template/virtual_machine.h"

namespace zygote {
namespace {

std::optional<LoaderDataLayout> loader_layout;

// Has an element for each loader whose classes have been detached. It is never destroyed, because a thread may still
// define a class while exit() runs destructors.
std::vector<std::vector<std::byte**>>& modules_of_packages() {
  static auto* const lists = new std::vector<std::vector<std::byte**>>;
  return *lists;
}

std::byte* to_loader_data(jlong address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other type for an address
  return reinterpret_cast<std::byte*>(static_cast<uintptr_t>(address));
}

std::optional<std::string> key_of_loader(JNIEnv* env, jobject loader) {
  if (is_built_in_loader(env, loader)) return std::string(ProfiledLoader::kBuiltIn);
  const jni::LocalRef<> record = internal::CustomLoaders::recordOf(env, loader);
  if (!record) return std::nullopt;
  return jni::to_utf8(env, internal::LoaderRecord::key(env, record.get()).get());
}

ProfiledLoader profile_loader(JNIEnv* env, jobject loader) {
  using internal::LoaderRecord;
  const jni::LocalRef<> record = internal::CustomLoaders::recordOf(env, loader);
  ProfiledLoader profile{.key = key_of_loader(env, loader).value()};
  for (const std::string& jar : jni::to_strings(env, LoaderRecord::findJars(env, record.get()).get())) {
    profile.jars.emplace(jar, time_of_jar(jar));
  }
  if (profile.jars.empty()) return profile;
  for (const std::string& jar : jni::to_strings(env, LoaderRecord::jarsOpenedBy(env, loader).get())) {
    profile.searched_jars.insert(jar);
  }
  visit_classes_of_loader(env, loader, [&](ProfiledClass each, jobject owner) {
    if (env->IsSameObject(owner, loader) == JNI_FALSE) {
      if (std::optional<std::string> key = key_of_loader(env, owner))
        profile.imports.emplace(each.name, *std::move(key));
    } else if (const auto digest =
                   LoaderRecord::digestOf(env, record.get(), loader, jni::to_java_string(env, each.name).get())) {
      each.digest = jni::to_utf8(env, digest.get());
      profile.classes.push_back(std::move(each));
    }
  });
  std::ranges::sort(profile.classes, {}, &ProfiledClass::name);
  return profile;
}

}  // namespace

namespace internal {

jni::LocalRef<jobjectArray> CustomLoaders::openedJars(JNIEnv* env) {
  return jni::to_java_strings(env, opened_jars(), platform_string);
}

jlong LoaderData::surveySample(JNIEnv* env, jclass sample, jclass loader_class) {
  loader_layout.emplace(VmClass::of(env, sample), VmClass::of(env, loader_class));
  return static_cast<jlong>(reinterpret_cast<uintptr_t>(VmClass::of(env, sample).loader_data()));
}

// An unnamed module reads all modules already, so this changes nothing else.
void LoaderData::touchModule(JNIEnv* env, jobject unnamed) {
  static jni::JavaClass module_class("java/lang/Module");
  static jni::JavaMethod add_reads(module_class, "addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V");
  add_reads.call_static<void>(env, unnamed, unnamed);
}

jint LoaderData::detach(JNIEnv* /*env*/, jlong data, jlong throwaway) {
  loader_layout->swap_dictionaries(to_loader_data(data), to_loader_data(throwaway));
  modules_of_packages().push_back(loader_layout->modules_of_packages(to_loader_data(data)));
  return static_cast<jint>(modules_of_packages().size() - 1);
}

bool LoaderData::swapOwners(JNIEnv* /*env*/, jint number, jlong full, jlong unused) {
  if (!loader_layout->is_unused(to_loader_data(unused))) return false;
  loader_layout->swap_owners(to_loader_data(full), modules_of_packages().at(static_cast<size_t>(number)),
                             to_loader_data(unused));
  return true;
}

jint LoaderData::arrayDimensions(JNIEnv* env, jclass type) { return VmClass::of(env, type).array_dimensions(); }

}  // namespace internal

RegJNIRec custom_loaders_natives() { return REG_JNI(register_zygote_internal_CustomLoaders); }
RegJNIRec loader_data_natives() { return REG_JNI(register_zygote_internal_LoaderData); }

jni::LocalRef<> to_java(JNIEnv* env, const ProfiledLoader& loader) {
  using internal::LoaderProfile;
  const auto text = [env](std::string_view utf8) { return jni::to_java_string(env, utf8); };
  std::vector<std::string> jars;
  jars.reserve(loader.jars.size());
  for (const auto& [jar, time] : loader.jars) jars.push_back(jar);
  // Opening a FIFO would wait for a writer.
  std::vector<std::string> searched;
  std::ranges::copy_if(loader.searched_jars, std::back_inserter(searched), time_of_jar);
  jni::LocalRef<> profile =
      LoaderProfile::construct(env, text(loader.key).get(), jni::to_java_strings(env, jars).get(),
                               jni::to_java_strings(env, searched).get(), list_call_sites(env, loader.classes).get());
  for (const auto& [name, key] : loader.imports) {
    LoaderProfile::addImport(env, profile.get(), text(name).get(), text(key).get());
  }
  for (const ProfiledClass& each : loader.classes) {
    LoaderProfile::addClass(env, profile.get(), text(each.name).get(), text(each.digest).get(),
                            text(each.listed_methods()).get());
  }
  return profile;
}

void start_recording_loaders(JNIEnv* env) { internal::CustomLoaders::startRecording(env); }

std::vector<ProfiledLoader> recorded_loaders(JNIEnv* env) {
  const jni::LocalRef<jobjectArray> loaders = internal::CustomLoaders::knownLoaders(env);
  std::vector<ProfiledLoader> profiles;
  for (jsize index = 0; index < env->GetArrayLength(loaders.get()); ++index) {
    ProfiledLoader profile =
        profile_loader(env, jni::adopt(env, env->GetObjectArrayElement(loaders.get(), index)).get());
    if (!profile.classes.empty()) profiles.push_back(std::move(profile));
  }
  // Each new loader makes an old one give way once the profile is full, so the largest come last.
  std::ranges::sort(profiles, {}, [](const ProfiledLoader& each) { return each.classes.size(); });
  return profiles;
}

}  // namespace zygote
