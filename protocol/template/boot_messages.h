#pragma once

// The daemon starts the template with a socket as its standard input, and sends a TemplateSpec. The template answers
// with any number of BootProgress events, and then BootFailed or BootDone. From then on, whenever the daemon wants a
// child, it sends one byte with the child's socket attached.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/file_stamp.h"
#include "protocol/image/mappable_blocks.h"
#include "protocol/messages.h"
#include "protocol/template/warmth.h"

namespace zygote {

// The command is a class or a jar, and its arguments.
inline Program program_from(LaunchMode mode, const std::vector<std::string>& command) {
  return {.mode = mode, .target = command.front(), .arguments = {command.begin() + 1, command.end()}};
}

// The kinds of template differ in what they run before they freeze, apart from the preload list and native libraries.

// Runs only zygote's own code that warms up the JDK, which no app can observe.
struct ExactTemplate {};

// Also compiles sample sources with the JDK's compiler.
struct JavacTemplate {
  std::string scratch_folder;  // for the class files
};

// Runs the user's warm-up command instead of zygote's own code that warms up the JDK.
struct WarmTemplate {
  std::vector<std::string> command;  // a class or the absolute path of a jar, and its arguments
  std::optional<uint32_t> rounds;
  std::string directory;                 // empty for the daemon's
  std::vector<std::string> environment;  // NAME=VALUE, besides the variables that every template has
  std::optional<std::string> shown_class_path;

  [[nodiscard]] Program program() const {
    Program result = program_from(command.front().starts_with('/') ? LaunchMode::kJar : LaunchMode::kClass, command);
    result.shown_class_path = shown_class_path;
    return result;
  }
};

// Runs the same code as an ExactTemplate, and then a main method once. This is the template of a child zygote.
struct StartedTemplate {
  std::vector<std::string> command;  // a class and its arguments
};

// Serves requests while the configured template is slow to boot, or cannot boot. It runs the same code as an
// ExactTemplate. If the initializer of a class on the preload list fails because another class is missing, a stand-in
// boots without that class.
struct StandInTemplate {};

// Runs the same code as an ExactTemplate, and then the app itself, until that takes a checkpoint. It has no daemon.
struct CheckpointTemplate {};

using TemplateKind =
    std::variant<ExactTemplate, JavacTemplate, WarmTemplate, StartedTemplate, StandInTemplate, CheckpointTemplate>;

// A list of classes to load and link without initializing them.
struct Profile {
  std::string path;
  bool is_learned = false;  // if so, the file may be missing, and children add to it
};

// All that the template's process needs to know in order to boot.
struct TemplateSpec {
  std::string fingerprint;  // identifies the build of the template that the daemon expects
  std::string java_home;
  std::vector<std::string> vm_options;
  std::vector<std::string> class_path;  // absolute
  bool platform = true;                 // whether apps see zygote.jar and its natives
  std::optional<Profile> profile;
  std::vector<std::string> native_libraries;  // absolute
  std::string preload;                        // the path of the preload list
  TemplateKind kind;
  Trust trust = Trust::kSameOptions;
  std::optional<std::string> library_path;  // LD_LIBRARY_PATH as the VM is to see it
  bool may_be_saved = false;                // whether the daemon may ask for a snapshot

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(kind);
  }
  [[nodiscard]] bool runs_application_code() const {
    return is<WarmTemplate>() || is<StartedTemplate>() || !preload.empty() || !native_libraries.empty();
  }
  [[nodiscard]] bool observes_application_code() const {
    return (is<WarmTemplate>() || !preload.empty()) && trust != Trust::kFull;
  }
  [[nodiscard]] bool learns() const { return profile && profile->is_learned; }
};

// Instead of a TemplateSpec, the daemon may send this, with an open image attached that it has verified.
struct RestoreOrder {
  std::string image;
  std::vector<FileStamp> stamps;  // of the image's inputs
  bool is_checkpoint = false;
};

struct BootProgress {
  std::string message;
};

struct BootFailed {
  std::string message;
};

struct BootDone {
  uint64_t preloaded_classes = 0;
  std::vector<FileStamp> inputs;  // the template is stale once one of these changes
  std::optional<Warmth> warmth;   // set if the template has observed the program's own code
  // These two are only for such a template, and for one that may be saved.
  std::vector<FileStamp> files_read;  // by the program's own code
  MappableBlocks mappable_blocks;
};

using BootEvent = std::variant<BootProgress, BootFailed, BootDone>;

// A spawn request as the daemon passes it to a child, along with its RequestDescriptors.
struct ChildRequest {
  SpawnRequest request;
  bool record = false;                   // whether to add the classes that the app loads to the profile
  std::string log_socket;                // for zygote.os.Log
  std::string trial_folder;              // if set, the app is the trial of a warm-up, and may write only there
  std::vector<std::string> replacement;  // if set, the child executes this program instead of running main
};

// A trial that had to be ended leaves the reason in this file of its folder.
inline constexpr std::string_view kTrialVerdictFile = ".verdict";

std::string encode(const ChildRequest& child_request);
std::string encode(const TemplateSpec& spec);
std::string encode(const RestoreOrder& order);
std::string encode(const BootEvent& event);
ChildRequest decode_child_request(std::string_view payload);
TemplateSpec decode_template_spec(std::string_view payload);
RestoreOrder decode_restore_order(std::string_view payload);
BootEvent decode_boot_event(std::string_view payload);

}  // namespace zygote
