#pragma once

#include <jni.h>

#include <set>
#include <string>

namespace zygote {

// Notes what one run of an app uses.
class ProfileRecording {
 public:
  // Call this before main. Throws Error or jni::PendingException.
  ProfileRecording(JNIEnv* env, bool includes_own_loaders);

  // Adds the run to the profile. It ignores any failure, which must not change the app's result.
  void finish(JNIEnv* env, const std::string& profile) const;

 private:
  std::set<std::string> classes_of_template_;
};

}  // namespace zygote
