#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file_stamp.h"
#include "protocol/image/call_log.h"
#include "protocol/image/read_ahead.h"
#include "protocol/messages.h"

namespace zygote {

// When a daemon restores a checkpoint, the app needs these besides its Program.
struct DaemonLink {
  int32_t socket = -1;  // for its ChildReport
  std::optional<int32_t> heap_flag;
  bool has_terminal = false;
  bool awaits_proceed = false;
  std::string nice_name;
};

// The app that a restored process is to become. Its descriptors, working directory and the like are the process's own.
struct RestoredApp {
  Program program;
  // If the class path does not begin with the template's entries, all of it is here and none is in `program`.
  std::vector<std::string> whole_class_path;
  std::vector<std::string> environment;
  std::vector<std::string> agents;  // JAR or JAR=OPTIONS, of each -javaagent
  std::string notices;              // what java prints on standard error before main
  std::string profile;              // where to add the classes that the app loads, or empty
  bool may_leave_orphan = false;
  // Where to write the app's own working set after `working_set_heading`, or empty.
  std::string working_set_file;
  std::string working_set_heading;
  std::optional<TimedRun> timed_run;
  std::optional<DaemonLink> daemon;
  std::optional<NarrowReading> narrow_reading;  // The loader fills this in.
  // The caller needs this one only if the restore throws, and the app must not have it.
  int32_t spent_descriptor = -1;
  // The caller has blocked all signals only until the app has its handlers again. The app gets an empty mask.
  bool unblocks_signals = false;
};

// In zjava's `java -version` and `java --version`, the option takes the place of the main class.
inline bool asks_for_version(const Program& program) {
  return program.mode == LaunchMode::kClass && (program.target == "-version" || program.target == "--version");
}

// The payload of a Handover.
struct RestoredState {
  std::vector<FileStamp> new_stamps;  // of inputs that have the same contents, but are no longer the same files
  std::optional<RestoredApp> app;
};

}  // namespace zygote
