#include "cli/service/service_checkpoint.h"

#include <unistd.h>

#include <algorithm>

#include "base/digest.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "cli/service/checkpoint_trigger.h"
#include "cli/service/service_image.h"
#include "cli/zjava/checkpoints.h"
#include "cli/zjava/folders.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/read_ahead.h"

namespace zygote {
namespace {

// Only the options count, since one of the program's arguments may look the same.
std::vector<std::string> without_crac_options(std::vector<std::string> words) {
  for (const std::string& option : outline_java_command(words).options) {
    const auto word = std::ranges::find(words, option);
    if (is_crac_option(option) && word != words.end()) words.erase(word);
  }
  return words;
}

// Each named service has one folder, so that a new command's checkpoint replaces the old one's.
std::string folder_in_cache(const ServiceOrder& order) {
  constexpr size_t kDigits = 16;
  const std::string identity = order.name.empty() ? concat('\0', join(order.words, {"\0", 1})) : order.name;
  std::string checkpoints;
  try {
    checkpoints = writable_cache_folder("checkpoints");
  } catch (const Error&) {
    checkpoints = order.cache + "/checkpoints";  // A read-only cache may still have one.
  }
  return concat(checkpoints, '/', digest_of(identity).substr(0, kDigits));
}

using Task = ServiceOrder::Task;

// Returns the command with which this process can begin again as the same service. It has no socket for the log then.
std::vector<std::string> command_to_go_on(ServiceOrder order, Task task) {
  order.task = task;
  order.log = -1;
  return order.command();
}

[[noreturn]] void restore_service(const Service& service, const std::string& folder, std::vector<std::string> words) {
  if (service.order.task == Task::kGiveUp) throw Error("the kernel refused a step of the restore");
  VerifiedImage checkpoint = verify_checkpoint(folder);
  prepare_reading(checkpoint.image);
  if (service.order.task == Task::kRun) service.log("starts from its checkpoint");
  const std::vector<std::string> give_up = command_to_go_on(service.order, Task::kGiveUp);
  restore_checkpoint({.tool = "java", .arguments = std::move(words)}, folder, std::move(checkpoint),
                     {.program = give_up.front(), .arguments = give_up}, service.order.log,
                     service.order.task == Task::kResume);
}

// Takes a new checkpoint in the folder, if it can. It does not try if one has just proved useless, or the service would
// begin again for ever.
[[noreturn]] void start_afresh(const Service& service, const std::string& folder) {
  if (service.order.task == Task::kResume) unblock_all_signals();  // No JVM is left to handle those that are pending.
  const bool must_restore = variable("ZYGOTE_REQUIRE_FORK") == "1";
  ServiceOrder order = service.order;
  order.words = without_crac_options(order.words);
  const Service ordinary(order);
  try {
    if (order.task != Task::kRun) throw Error("it could not be restored");
    CheckpointedRun run = prepare_checkpointed_run(ordinary.command(), folder);
    order.words.insert(order.words.begin(),
                       {"-XX:CRaCCheckpointTo=" + run.folder, "-XX:CRaCRestoreFrom=" + run.folder});
    run.successor = command_to_go_on(order, Task::kResume);
    if (service.settings.checkpoint_delay) start_checkpoint_trigger(service);
    start_checkpointed_run(run);
  } catch (const Error& error) {
    if (must_restore) throw;
    service.log(concat("takes no checkpoint: ", error.what()));
  }
  run_from_own_image(ordinary);
}

// The service's own words are the command from which the checkpoint must have been made.
[[noreturn]] void restore_or_start(const Service& service, const std::string& folder) {
  try {
    const std::optional<SavedCommand> saved = SavedCommand::read(folder);
    if (!saved) throw Error("it has no checkpoint yet");
    if (saved->java_home != service.order.java_home) throw Error("the daemon has another JDK now");
    // An app that has just saved its checkpoint goes on, even if an argument file has changed since its start.
    if (service.order.task == Task::kRun &&
        (saved->directory != canonical_path(".") || saved->digest != digest_of_command(service.command()))) {
      throw Error("its command or its working directory has changed");
    }
    restore_service(service, folder, {});
  } catch (const Error& error) {
    service.log(concat("starts afresh: ", error.what()));
  }
  start_afresh(service, folder);
}

// Adds the -D options of the restore to the saved words. Each follows any saved one of its name, and so wins.
std::vector<std::string> merged_words(std::vector<std::string> saved, const std::vector<std::string>& of_restore) {
  saved = without_crac_options(std::move(saved));
  const std::vector<std::string> options = outline_java_command(saved).options;
  auto place = saved.begin();
  std::vector<std::string> added;
  for (const std::string& option : outline_java_command(of_restore).options) {
    if (!option.starts_with("-D") || std::ranges::count(options, option) > 0) continue;
    added.push_back(option);
    const std::string name = option.substr(0, option.find('=')) + '=';
    for (const std::string& old : options) {
      const auto word = std::ranges::find(saved, old);
      if (old.starts_with(name) && word != saved.end()) place = std::max(place, word + 1);
    }
  }
  saved.insert(place, added.begin(), added.end());
  return saved;
}

// The words name only a checkpoint, which somebody else may have made.
[[noreturn]] void restore_or_start_saved_command(const Service& service, const std::string& folder) {
  std::optional<SavedCommand> saved;
  try {
    restore_service(service, folder, service.order.words);
  } catch (const Error& error) {
    // A new main class is meant to run in an app that has started.
    if (!outline_java_command(service.order.words).names_program) saved = SavedCommand::read(folder);
    if (!saved) throw Error(concat("cannot restore ", folder, ": ", error.what()));
    service.log(concat("starts afresh from the command saved in ", folder, ": ", error.what()));
  }
  const std::string absolute_folder = canonical_path(folder).value_or(folder);
  check(::chdir(saved->directory.c_str()), concat("cannot change to the checkpoint's directory ", saved->directory));
  ServiceOrder order = service.order;
  order.words = merged_words(saved->arguments, order.words);
  const Service afresh(std::move(order));
  if (::access(absolute_folder.c_str(), W_OK) != 0) restore_or_start(afresh, folder_in_cache(afresh.order));
  start_afresh(afresh, absolute_folder);
}

}  // namespace

bool uses_checkpoint(const Service& service) {
  return service.settings.wants_checkpoint || find_checkpoint_options(service.order.words);
}

void note_pages_of_checkpoint(const Service& service) {
  const auto [to, from] = find_checkpoint_options(service.order.words).value_or(CheckpointOptions());
  note_needed_pages(place_of_checkpoint(from ? *from : to ? *to : folder_in_cache(service.order)));
}

void run_with_checkpoint(const Service& service) {
  const auto [to, from] = find_checkpoint_options(service.order.words).value_or(CheckpointOptions());
  if (to == "" || from == "") throw Error("a CRaC option names no folder");
  if (from && (from != to || !outline_java_command(service.order.words).names_program)) {
    restore_or_start_saved_command(service, *from);
  }
  if (from || service.settings.wants_checkpoint) restore_or_start(service, to ? *to : folder_in_cache(service.order));
  start_checkpointed_run(prepare_checkpointed_run(service.command(), to.value()));
}

}  // namespace zygote
