#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/zjava/real_java.h"
#include "protocol/image/restored_state.h"
#include "protocol/image/tables.h"

namespace zygote {

// `zygotectl explain` sets this to a folder. Each zjava leaves an encoded ExplainedCall there, named by its pid. A
// process may outlive the folder, or run as another user, so it writes only to a private folder of its own user.
inline constexpr const char* kExplainVariable = "ZYGOTE_EXPLAIN";

// This is only what `explain` shows of an image, whose options and variables may hold secrets.
struct ExplainedImage {
  std::string key;
  std::vector<std::string> class_path;
  uint64_t preloaded_classes = 0;
  bool is_warm = false;
};

struct ExplainedCall {
  int64_t started_ns = 0;  // on CLOCK_MONOTONIC
  std::string program;
  // These are for a hit.
  std::optional<ExplainedImage> image;
  std::vector<std::string> class_path;  // absolute
  bool can_have_warm_up = false;
  bool is_recorded = false;  // whether the run adds to the profile; for a miss, that means that an image is ordered
  // These are for a miss.
  std::string reason;
  std::string wrapper;  // the script that got the command instead of a JDK's launcher, if any
};

// Tells `zygotectl stats` and `zygotectl explain` what has become of a command. It ignores failures.
class CallReport {
 public:
  explicit CallReport(const ToolCommand& command) : command_(command) {}

  // Call this before the image's jars are taken off the app's class path. It has the app note its duration.
  // `target` is DividedCommand::program_name.
  void note_hit(const std::string& target, RestoredApp& app, const ImageSummary& image);

  // If the restore of a hit has failed, this takes the hit back. `target` is empty if the command was not understood.
  // Returns the call log.
  std::optional<std::string> note_miss(const std::string& target, const std::string& reason, bool is_recorded) const;

 private:
  const ToolCommand& command_;
  std::optional<std::string> key_of_hit_;
};

}  // namespace zygote
