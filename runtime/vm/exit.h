#pragma once

// How the VM ends: trapped during a warm-up, and cut short in an app where nothing can tell.

#include <jni.h>

namespace zygote {

// While one exists, System.exit and Runtime.halt throw on the thread that called them, and run no hook.
class ExitTrap {
 public:
  ExitTrap();
  ExitTrap(const ExitTrap&) = delete;
  ExitTrap& operator=(const ExitTrap&) = delete;
  ~ExitTrap();

  [[nodiscard]] static bool was_sprung();
  [[nodiscard]] static bool was_sprung_by_another_thread();
};

// Call it before any of the application's code runs in the template.
void note_loaded_libraries();

// From here on the process is an app. With `record`, the classes that it loads are added to the profile when it ends.
void begin_app(JNIEnv* env, bool record);

// As the java launcher ends once main has returned or thrown, or could not be found.
[[noreturn]] void end_after_main(JNIEnv* env, int status);

// The natives of java.lang.Shutdown, and the last of its hooks.
void JNICALL before_halt(JNIEnv* env, jclass shutdown);
void JNICALL halt(JNIEnv* env, jclass shutdown, jint status);
void after_shutdown_hooks(JNIEnv* env);

}  // namespace zygote
