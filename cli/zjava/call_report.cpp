#include "cli/zjava/call_report.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <functional>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/program_name.h"
#include "cli/zjava/statistics.h"
#include "protocol/image/binary.h"

namespace zygote {
namespace {

void write_own_entry(const UniqueFd& folder, std::string_view bytes) {
  const ScopedUmask private_mode(077);
  const std::string name = concat(::getpid());
  const std::string draft = name + ".new";
  const UniqueFd file(
      check(::openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), draft));
  write_all(file.get(), bytes);
  check(::renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()), name);
}

void explain_if_asked(const std::function<ExplainedCall()>& describe) {
  const std::string path = variable(kExplainVariable).value_or("");
  if (!path.starts_with('/')) return;
  try {
    const UniqueFd folder = open_file(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    struct stat status {};
    check(::fstat(folder.get(), &status), path);
    if (status.st_uid != ::geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) return;
    ExplainedCall call = describe();
    call.started_ns = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
    const std::string bytes = binary::encode(call);
    if (is_within_file_size_limit(bytes.size())) write_own_entry(folder, bytes);
  } catch (const Error&) {
    return;  // A daemon that the command has started may outlive the folder.
  }
}

}  // namespace

void CallReport::note_hit(const std::string& target, RestoredApp& app, const ImageSummary& image) {
  const std::string program = name_of_program(command_.tool, command_.arguments, target);
  if (std::optional<std::string> log = log_call(program, {.kind = CallEntry::Kind::kHit, .text = image.key})) {
    key_of_hit_ = image.key;
    app.timed_run = TimedRun::starting_now(*std::move(log), CallEntry::Kind::kRestoredRun);
  }
  explain_if_asked([&] {
    const LaunchMode mode = app.program.mode;
    ExplainedCall call{.program = program,
                       .image = ExplainedImage{.key = image.key,
                                               .class_path = image.class_path,
                                               .preloaded_classes = image.preloaded_classes,
                                               .is_warm = image.warmth.has_value()},
                       .can_have_warm_up = mode == LaunchMode::kClass || mode == LaunchMode::kJar,
                       .is_recorded = !app.profile.empty()};
    // The program has another name than its jar if that holds only a manifest, and so nothing to preload.
    const bool skips_first = mode == LaunchMode::kJar && target != app.program.target;
    for (const std::string& entry : std::span(app.program.class_path).subspan(skips_first ? 1 : 0)) {
      if (auto path = canonical_path(entry.empty() ? "." : entry)) call.class_path.push_back(*std::move(path));
    }
    return call;
  });
}

std::optional<std::string> CallReport::note_miss(const std::string& target, const std::string& reason,
                                                 bool is_recorded) const {
  const std::string program = name_of_program(command_.tool, command_.arguments, target);
  if (key_of_hit_) log_call(program, {.kind = CallEntry::Kind::kHit, .count = -1, .text = *key_of_hit_});
  explain_if_asked([&] {
    const ToolFile tool = find_real_tool(command_);
    return ExplainedCall{
        .program = program, .is_recorded = is_recorded, .reason = reason, .wrapper = tool.launcher ? "" : tool.path};
  });
  return log_call(program, {.kind = CallEntry::Kind::kMiss, .text = reason});
}

}  // namespace zygote
