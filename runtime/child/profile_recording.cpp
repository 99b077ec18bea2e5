#include "runtime/child/profile_recording.h"

#include "protocol/profile.h"
#include "runtime/hotspot/loaded_classes.h"
#include "runtime/template/call_sites.h"
#include "runtime/template/custom_loaders.h"

namespace zygote {

ProfileRecording::ProfileRecording(JNIEnv* env, bool includes_own_loaders) {
  for (ProfiledClass& each : profile_built_in_classes(env)) classes_of_template_.insert(std::move(each.name));
  start_recording_call_sites(env);
  if (includes_own_loaders) start_recording_loaders(env);
}

void ProfileRecording::finish(JNIEnv* env, const std::string& profile) const {
  try {
    ProfileContents run{.classes = profile_built_in_classes(env), .loaders = recorded_loaders(env)};
    add_recorded_call_sites(env, run);
    std::erase_if(run.classes, [this](const ProfiledClass& each) {
      return each.methods.empty() && each.call_sites.empty() && classes_of_template_.contains(each.name);
    });
    add_to_profile(profile, run);
  } catch (const std::exception&) {
    env->ExceptionClear();
  }
}

}  // namespace zygote
