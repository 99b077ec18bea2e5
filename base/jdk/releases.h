#pragma once

// Everything that the C++ code knows about differences between JDK releases. No other file compares release numbers.
// The Java code has the same in zygote.internal.Release. docs/porting.md says how to add a release.

#include <array>
#include <string_view>

namespace zygote {

// The releases that a child's repairs have been written and tested for. ./dev reads this line to install them.
inline constexpr std::array kSupportedReleases{17, 21, 25};

// How the JDK's LauncherHelper tells whether main is static, and whether it takes arguments.
enum class MainKindSource {
  kAlwaysStatic,
  kGetMainType,
  kHelperFields,
};

struct JdkTraits {
  // user.home is $HOME if the account's home is missing or one character long.
  bool takes_home_from_variable;
  // The class in com.sun.tools.javac.launcher that runs a source file.
  std::string_view source_launcher;
  MainKindSource main_kind_source;
  // Loading a JNI library prints a warning unless --enable-native-access is given.
  bool warns_of_native_access;
  // When the java launcher sets LD_LIBRARY_PATH, it adds the folder "lib" beside the JDK's home.
  bool searches_lib_beside_home;
  // The JVM prints a warning if java.io.tmpdir does not exist.
  bool warns_of_missing_temporary_folder;
  // For a source file, the launcher sets the property sun.java.launcher.mode.
  bool announces_source_mode;
  // After a full garbage collection, the first call of each compiled method writes to that method's code.
  bool patches_code_after_collection;
};

constexpr JdkTraits traits_of_release(int release) {
  using enum MainKindSource;
  return {
      .takes_home_from_variable = release >= 19,
      .source_launcher = release >= 22 ? "SourceLauncher" : "Main",
      .main_kind_source = release >= 22 ? kHelperFields : (release == 21 ? kGetMainType : kAlwaysStatic),
      .warns_of_native_access = release >= 24,
      .searches_lib_beside_home = release < 25,
      .warns_of_missing_temporary_folder = release >= 21,
      .announces_source_mode = release >= 25,
      .patches_code_after_collection = release >= 20,
  };
}

}  // namespace zygote
