#include "daemon/template/resolved_template.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/jdk/class_path.h"
#include "base/jdk/jdk.h"
#include "base/jdk/vm_options.h"
#include "base/paths.h"
#include "base/text.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/conditions.h"

namespace zygote {
namespace {

std::vector<std::string> split_command(const std::string& command) {
  std::istringstream stream(command);
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

TemplateKind kind_of(const Config& config) {
  if (config.is_stand_in && config.start.empty()) return StandInTemplate{};
  if (std::vector<std::string> command = split_command(config.warm_up); !command.empty()) {
    for (const std::string& entry : config.warm_up_environment) {
      if (entry.find('=') == std::string::npos)
        throw Error(concat("the warm-up's variable ", printable(entry), " has no \"=\""));
    }
    return WarmTemplate{std::move(command), config.warm_up_rounds, config.warm_up_directory, config.warm_up_environment,
                        config.warm_up_class_path};
  }
  if (!config.start.empty()) return StartedTemplate{config.start};
  if (config.javac) return JavacTemplate{};
  return ExactTemplate{};
}

void check_vm_options(const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (option == "-cp" || option == "-classpath" || option.starts_with("--class-path") ||
        option.starts_with("-Djava.class.path")) {
      throw Error(concat(printable(option), " is not a VM option here: give the class path with -cp, before \"--\""));
    }
    if (!option.starts_with('-')) {
      throw Error(concat("the VM option \"", printable(option), "\" does not start with a dash; join a value with ="));
    }
  }
  if (const std::optional<std::string> reason = why_not_forkable(options)) throw Error(*reason);
}

// Through jcmd, a peer that may run only some classes could load an agent into its own app.
bool must_disable_attaching(const Config& config) {
  return std::ranges::any_of(config.allow, [](const Grant& grant) { return grant.classes.has_value(); });
}

constexpr const char* kDisableAttaching = "-XX:+DisableAttachMechanism";

ResolvedTemplate resolve_checkpoint(const Config& config) {
  if (!config.class_path.empty() || !config.vm_options.empty() || !config.profile.empty() || !config.preload.empty() ||
      !config.native_libraries.empty() || !std::holds_alternative<ExactTemplate>(kind_of(config))) {
    throw Error("a checkpoint has its own class path, VM options and code, so give none of these with --restore");
  }
  const ImagePlace place = place_of_checkpoint(std::filesystem::absolute(config.restore));
  const auto checkpoint = std::make_shared<VerifiedImage>(verify_image(place, checkpoint_conditions()));
  const ImageSummary& summary = checkpoint->image.tables.summary;
  if (must_disable_attaching(config) && std::ranges::count(summary.vm_options, kDisableAttaching) == 0) {
    throw Error(concat(R"("allow" has "classes", so the checkpoint must be made with )", kDisableAttaching));
  }
  ResolvedTemplate resolved{.spec = {.java_home = summary.java_home,
                                     .vm_options = summary.vm_options,
                                     .class_path = summary.class_path,
                                     .platform = false},
                            .inputs = checkpoint->stamps,
                            .checkpoint = checkpoint};
  resolved.inputs.push_back(checkpoint->image.stamp);
  return resolved;
}

}  // namespace

ResolvedTemplate resolve_template(const Config& config) {
  if (!config.restore.empty()) return resolve_checkpoint(config);
  if (!config.start.empty() && !config.warm_up.empty()) throw Error(R"(give either "start" or a warm-up)");
  const Jdk jdk = find_jdk(config.java_home);
  jdk.require_supported();
  check_vm_options(config.vm_options);
  if (config.learn && config.profile.empty()) throw Error("learning needs a profile to write to");

  const std::string folder = std::filesystem::current_path();
  ResolvedTemplate resolved{
      .spec = {.java_home = jdk.home,
               .vm_options = config.vm_options,
               .platform = config.platform,
               .native_libraries = config.native_libraries,
               .preload = config.lazy_preload || config.preload.empty() ? "" : resolve(folder, config.preload),
               .kind = kind_of(config),
               .trust = config.warm_up_trust}};
  if (!config.profile.empty())
    resolved.spec.profile = {.path = resolve(folder, config.profile), .is_learned = config.learn};
  if (must_disable_attaching(config)) resolved.spec.vm_options.emplace_back(kDisableAttaching);
  std::vector<std::string>& entries = resolved.spec.class_path;
  for (const std::string& entry : resolve_entries(folder, config.class_path)) {
    if (entry.ends_with("/*")) resolved.inputs.push_back(FileStamp::take(std::string(parent_folder(entry))));
    for (std::string& expanded : expand_class_path(entry)) entries.push_back(std::move(expanded));
  }
  for (const std::string& entry : entries) {
    if (::access(entry.c_str(), F_OK) != 0) resolved.missing_entries.push_back(entry);
  }
  // Unless the template must load classes from a folder, we leave folders to the children. A change in one then does
  // not make the template stale.
  if (config.native_libraries.empty() && config.preload.empty() && config.warm_up.empty() && config.start.empty() &&
      (config.profile.empty() || config.learn)) {
    const auto later = entries.begin() + static_cast<ptrdiff_t>(leading_jars(entries).size());
    resolved.later_class_path.assign(later, entries.end());
    entries.erase(later, entries.end());
  }
  for (const std::string& entry : entries) resolved.inputs.push_back(FileStamp::take_of_class_path_entry(entry));
  // If a library makes the boot fail, its stamp tells the keeper when the user has replaced it.
  for (const std::string& library : config.native_libraries) resolved.inputs.push_back(FileStamp::take(library));
  resolved.spec.may_be_saved = !config.cache.empty();
  if (resolved.spec.may_be_saved) resolved.cache = look_up_image(config, resolved.spec);
  return resolved;
}

}  // namespace zygote
