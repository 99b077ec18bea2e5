#include "cli/zjava/dispatch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/lines.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/builder.h"
#include "cli/zjava/call_report.h"
#include "cli/zjava/checkpoints.h"
#include "cli/zjava/folders.h"
#include "cli/zjava/headroom.h"
#include "cli/zjava/history.h"
#include "cli/zjava/image_call.h"
#include "cli/zjava/inventory.h"
#include "cli/zjava/launcher_start.h"
#include "cli/zjava/settings.h"
#include "cli/zjava/usage.h"
#include "protocol/captured_command.h"
#include "protocol/image/loader.h"

namespace zygote {
namespace {

// If the caller closed stderr, one of our files may now have its number. Our own descriptors are close-on-exec, which
// tells them apart. As under java, a missing stderr is no error.
bool print_to_stderr(std::string_view text) {
  return ::fcntl(STDERR_FILENO, F_GETFD) == 0 && ::write(STDERR_FILENO, text.data(), text.size()) > 0;
}

// Returns the pages that an earlier run of the same program touched. If there is no such list, or if it is time
// for a new one, the app is to write it.
std::string arrange_working_set(RestoredApp& app, const ImagePlace& place, const Image& image, const Usage& usage,
                                const std::string& program_name) {
  constexpr size_t kMostLists = 16;
  constexpr uint64_t kHitsOfFirstList = 16;
  const size_t program = std::hash<std::string>()(program_name);
  const std::string path = place.file(concat(".pages", program % kMostLists));
  const std::string heading = concat(image.digest, ' ', program, '\n');
  const std::string saved = read_trusted_file(path).value_or("");
  const bool fits = saved.starts_with(heading);
  // A run that records its classes touches many pages for that alone.
  if (app.profile.empty() && (!fits || (usage.hits > kHitsOfFirstList && std::has_single_bit(usage.hits - 1)))) {
    app.working_set_file = path;
    app.working_set_heading = heading;
    return "";  // The pages of the old list would all be in the new one.
  }
  return fits ? saved.substr(heading.size()) : "";
}

class Dispatcher {
 public:
  explicit Dispatcher(const ToolCommand& command) : command_(command) {}

  // Throws Error, giving the reason, if no image can be used. None of the program's code has run by then.
  [[noreturn]] void run_from_image() {
    understand_command();
    check_room_for_image();
    if (!canonical_path(".") || ::access(".", X_OK) != 0) throw_errno("cannot use the working directory");
    if (std::optional<WarmUp> warm_up = settings_.warm_up_for(parsed_.program)) try_warm_image(*std::move(warm_up));
    divide(std::nullopt);
    if (std::optional<VerifiedImage> own = find(keys_.front())) run(keys_.front(), *std::move(own));

    const TemplateKey& key = key_that_deserves_image();
    if (must_restore_) run(key, await_image(key));
    if (std::optional<VerifiedImage> shared = &key != keys_.data() ? find(key) : std::nullopt) {
      run(key, *std::move(shared));
    }
    order_image(key);
    const std::string reason = why_not_ready_;
    for (const TemplateKey& shorter : std::span(keys_).subspan(1)) {
      if (std::optional<VerifiedImage> image = find(shorter)) run(shorter, *std::move(image));
    }
    throw Error(reason);
  }

  [[noreturn]] void fall_back(const std::string& reason) {
    if (variable(kCaptureVariable)) {
      ::setenv(kCaptureVariable, "zjava", 1);
      exec_real_tool(command_, std::nullopt);
    }
    try {
      note_fallback(Folders(), program_name_, reason);
    } catch (const std::exception&) {
      profile_to_record_.reset();  // a full or read-only disk is no reason not to run java
    }
    const std::optional<std::string> log = report_.note_miss(program_name_, reason, profile_to_record_.has_value());
    if (must_restore_ && !is_informational(command_.tool, command_.arguments)) throw Error(reason);
    exec_real_tool(command_, profile_to_record_ && can_record() ? profile_to_record_ : std::nullopt, log);
  }

 private:
  void understand_command() {
    jdk_ = jdk_of_tool(find_real_tool(command_));
    jdk_.require_supported();
    parsed_ = command_.tool == "java" ? parse_java_command(jdk_, command_.arguments)
                                      : parse_javac_command(jdk_, command_.arguments);
    check_start_is_silent(jdk_, parsed_.vm_options);
    adopt_launcher_library_path(jdk_, command_.arguments);
    app_.notices = parsed_.notices;
    app_.agents = parsed_.agents;
    for (const std::string_view entry : all_variables()) app_.environment.emplace_back(entry);
    settings_ = load_zjava_settings();
    program_name_ = parsed_.program.target;
    std::vector<std::string>& shown = parsed_.program.shown_command_line;
    shown.push_back(concat(jdk_.home, "/bin/", command_.tool));
    shown.insert(shown.end(), command_.arguments.begin(), command_.arguments.end());
    cache_.emplace();
  }

  void divide(std::optional<WarmUp> warm_up) {
    DividedCommand divided = divide_command(jdk_, parsed_, std::move(warm_up));
    requested_ = std::move(divided.requested);
    app_.program = std::move(divided.program);
    program_name_ = std::move(divided.program_name);
    keys_ = template_keys(requested_);
  }

  // Returns if the call must make do with an exact image.
  void try_warm_image(WarmUp warm_up) {
    if (!parsed_.agents.empty()) return note_unused_warm_up("an agent must start before any of the program's code");
    divide(std::move(warm_up));
    const TemplateKey& key = keys_.front();
    std::optional<VerifiedImage> image = find(key);
    try {
      if (!image && must_restore_) image = await_image(key);
      if (!image) {
        count_miss(key);
        build_in_background(job(key));
        return;
      }
      check_call_is_warm(image->image.tables.summary, app_);
    } catch (const Error& error) {
      return note_unused_warm_up(error.what());
    }
    run(key, *std::move(image));
  }

  void note_unused_warm_up(const std::string& reason) const {
    try {
      note_fallback(Folders(), program_name_, "only its warm-up was left out: " + reason);
    } catch (const Error&) {
      return;  // a full or read-only disk is no reason not to run the program
    }
  }

  std::optional<VerifiedImage> find(const TemplateKey& key) {
    using enum ImageCache::Proof;
    // Usually a builder compares the contents, while java runs the command.
    const ImageCache::Proof unforced = adopts_orphans() ? kContentsOfLargeImage : kReceipt;
    try {
      return cache_->find(key.name, requested_.conditions, must_restore_ ? kContents : unforced);
    } catch (const Error& error) {
      why_not_ready_ = error.what();
      return std::nullopt;
    }
  }

  // That is the longest prefix of the class path that an earlier call has wanted too, or else all of it. All class
  // paths share the empty prefix, so its key counts only if it is the only key.
  const TemplateKey& key_that_deserves_image() {
    const TemplateKey* const wanted_before =
        note_keys(Folders(), std::span(keys_).first(keys_.size() == 1 ? 1 : keys_.size() - 1));
    return wanted_before != nullptr ? *wanted_before : keys_.front();
  }

  [[nodiscard]] BuildJob job(const TemplateKey& key) const { return {*cache_, settings_, requested_, key}; }

  void count_miss(const TemplateKey& key) const {
    const std::optional<ImagePlace> place = cache_->own_place(key.name);
    if (!place) return;
    Usage usage = Usage::read(*place);
    usage.count_call();
    usage.write(*place);
  }

  void order_image(const TemplateKey& key) {
    count_miss(key);
    try {
      build_in_background(job(key));
      profile_to_record_ = profile_path(key.profile);
    } catch (const Error& error) {
      why_not_ready_ = error.what();
    }
  }

  VerifiedImage await_image(const TemplateKey& key) {
    build_now(job(key));
    std::optional<VerifiedImage> image = find(key);
    if (!image) throw Error(why_not_ready_);
    has_waited_for_image_ = true;
    return *std::move(image);
  }

  // Counts the hit, and arranges for the image to get better. None of that is needed to run the program.
  void keep_books(const TemplateKey& key, const Image& image) {
    const std::optional<ImagePlace> place = cache_->own_place(key.name);
    if (!place) return;
    try {
      Usage usage = Usage::read(*place);
      const std::string profile = profile_path(key.profile);
      const bool records = usage.count_hit(program_name_);
      usage.write(*place);
      app_.profile = profile_to_record_.value_or(records ? profile : "");
      working_set_ = arrange_working_set(app_, *place, image, usage, program_name_);
      if (has_waited_for_image_) trim_cache(*cache_, settings_);
      if (is_due_for_rebuild(image.tables.summary, profile)) build_in_background(job(key));
    } catch (const Error&) {
      return;
    }
  }

  [[nodiscard]] WayOut way_out() const {
    if (must_restore_ && !is_informational(command_.tool, command_.arguments))
      return {.message = concat('z', command_.tool, ": the image could not be restored\n")};
    WayOut real_tool{.program = app_.program.shown_command_line.front(), .arguments = app_.program.shown_command_line};
    real_tool.arguments.front() = command_.tool;
    return real_tool;
  }

  [[noreturn]] void run(const TemplateKey& key, VerifiedImage verified) {
    keep_books(key, verified.image);
    report_.note_hit(program_name_, app_, verified.image.tables.summary);
    divide_class_path(app_, std::span(requested_.jars).first(key.jar_count));
    app_.may_leave_orphan = may_leave_orphan();
    const WayOut way = way_out();
    restore_image(std::move(verified), std::move(app_), way, working_set_);
  }

  const ToolCommand& command_;
  CallReport report_{command_};
  bool must_restore_ = variable("ZYGOTE_REQUIRE_FORK") == "1";
  Jdk jdk_;
  JavaCommand parsed_;
  ZjavaSettings settings_;
  std::optional<ImageCache> cache_;
  RequestedTemplate requested_;
  std::vector<TemplateKey> keys_;
  RestoredApp app_;
  std::string working_set_;
  std::string program_name_;
  std::string why_not_ready_;
  std::optional<std::string> profile_to_record_;  // for an image that has been ordered
  bool has_waited_for_image_ = false;
};

}  // namespace

void dispatch(const ToolCommand& command) {
  Dispatcher dispatcher(command);
  try {
    try {
      dispatcher.run_from_image();
    } catch (const SettingsError&) {
      if (!is_informational(command.tool, command.arguments)) throw;
      exec_real_tool(command, std::nullopt);
    } catch (const std::exception& reason) {
      // A command with one of CRaC's options has failed like any other whose options need the real java.
      if (command.tool == "java") {
        if (const auto options = find_checkpoint_options(command.arguments)) run_with_checkpoints(command, *options);
      }
      dispatcher.fall_back(reason.what());
    }
  } catch (const std::exception& error) {
    print_to_stderr(concat('z', command.tool, ": ", printable_paragraph(error.what()), '\n'));
    ::_exit(kClientFailureStatus);
  }
}

}  // namespace zygote
