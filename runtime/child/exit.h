#pragma once

// An app ends as it would under java, except that it skips HotSpot's own shutdown when nothing could notice that.

#include <jni.h>

#include <string>

namespace zygote {

// Notes which native libraries the runtime itself needs. An app that has any others cannot skip HotSpot's shutdown.
// Call this in the template, before any of the program's code runs.
void note_loaded_libraries();

// Which process may keep the app's memory for a moment after its end, so that the caller need not wait while it is
// freed.
enum class MemoryKeeper { kNone, kChildOfDaemon, kOrphan };

struct AppDuties {
  std::string profile;  // where to add the classes that the app has loaded when it ends, or empty
  // A template reads the jars of the program's own loaders with its own rights, so a daemon's apps do not name them.
  bool records_loaders = false;
  MemoryKeeper memory_keeper = MemoryKeeper::kNone;
};

// From here on the process is an app.
void begin_app(JNIEnv* env, AppDuties duties);

// Ends the process as the java launcher does after main has returned or thrown, or could not be found.
[[noreturn]] void end_after_main(JNIEnv* env, int status);

// The first two functions replace the native methods of java.lang.Shutdown. The third runs as the last shutdown hook.
void JNICALL before_halt(JNIEnv* env, jclass shutdown);
void JNICALL halt(JNIEnv* env, jclass shutdown, jint status);
void after_shutdown_hooks(JNIEnv* env);

}  // namespace zygote
