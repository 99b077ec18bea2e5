#include "runtime/template/profile_loading.h"

#include <algorithm>

#include "Template_jni.h"
#include "base/text.h"
#include "runtime/hotspot/profile_room.h"
#include "runtime/template/call_sites.h"
#include "runtime/template/custom_loaders.h"
#include "runtime/template/silence.h"
#include "runtime/template/tidy_memory.h"

namespace zygote {
namespace {

jni::LocalRef<jobjectArray> list_each(JNIEnv* env, const std::vector<ProfiledClass>& classes, auto part) {
  std::vector<std::string> texts(classes.size());
  std::ranges::transform(classes, texts.begin(), part);
  return jni::to_java_strings(env, texts);
}

// Each call site gets a class, which takes up room as the others do.
void fit_call_sites(std::vector<ProfiledClass>& classes, size_t& room) {
  for (ProfiledClass& each : classes) {
    if (each.call_sites.size() > room) each.call_sites.clear();
    room -= each.call_sites.size();
  }
}

}  // namespace

ProfileContents choose_from_profile(const TemplateContext& context) {
  if (!context.spec.profile) return {};
  const auto& [path, is_learned] = *context.spec.profile;
  ProfileContents profile = is_learned ? read_learned_profile(path) : read_profile(path);
  size_t room = room_for_profile(is_learned && context.spec.class_path.empty());
  if (profile.classes.size() > room) {
    context.report_progress(concat("the limits on the heap and the metaspace leave room for only ", room, " of the ",
                                   profile.classes.size(), " classes of the profile"));
    profile.classes.resize(is_learned ? 0 : room);
  }
  // The program's code would create its loaders in the template.
  if (context.spec.runs_application_code()) profile.loaders.clear();
  // The loader constraints from the template's own linking go away only when classes are unloaded.
  if (VmFlag("ClassUnloading").get() == 0) profile.loaders.clear();
  room -= profile.classes.size();
  std::ranges::reverse(profile.loaders);  // The newest have the first claim.
  std::erase_if(profile.loaders, [&room](const ProfiledLoader& loader) {
    if (loader.classes.size() > room) return true;
    room -= loader.classes.size();
    return false;
  });
  fit_call_sites(profile.classes, room);
  for (ProfiledLoader& loader : profile.loaders) fit_call_sites(loader.classes, room);
  return profile;
}

jint load_profile(JNIEnv* env, TemplateContext& context, const ProfileContents& profile) {
  using internal::Template;
  if (profile.classes.empty() && profile.loaders.empty()) return 0;
  context.report_progress(concat("loading the ", profile.classes.size(), " classes of the profile"));
  const StartupTiers::Duration start = thread_cpu_time();
  jint loaded = Template::loadProfile(
      env, context.java.get(), list_each(env, profile.classes, &ProfiledClass::name).get(), context.spec.learns());
  Template::linkCallSites(env, list_call_sites(env, profile.classes).get());
  for (const ProfiledLoader& loader : profile.loaders) {
    Template::addLoader(env, context.java.get(), to_java(env, loader).get());
  }
  loaded += Template::loadClassesOfLoaders(env, context.java.get());
  context.tiers->note_class_load((thread_cpu_time() - start) / std::max(loaded, 1));

  // A full collection after the JIT has run could make each app patch, and so copy, every page of code that it calls.
  collect_garbage(env);
  const bool makes_garbage = context.spec.runs_application_code() || context.spec.is<JavacTemplate>();
  context.must_avoid_full_collection = context.vm.jdk().traits().patches_code_after_collection && !makes_garbage;
  return loaded;
}

void compile_profile(JNIEnv* env, TemplateContext& context, const ProfileContents& profile) {
  context.report_progress("compiling the hot methods of the profile");
  const Silence silence(STDERR_FILENO);  // HotSpot prints a line for each method that it declines to compile.
  context.tiers->compile_hot_methods([&] {
    internal::Template::compileAhead(env, context.java.get(),
                                     list_each(env, profile.classes, &ProfiledClass::name).get(),
                                     list_each(env, profile.classes, &ProfiledClass::listed_methods).get());
  });
}

}  // namespace zygote
