#include "cli/zjava/checkpoints.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/image/binary.h"
#include "protocol/image/checkpoint.h"
#include "protocol/image/conditions.h"
#include "protocol/image/loader.h"
#include "protocol/template/fingerprints.h"

namespace zygote {
namespace {

RestoredApp app_of(const Jdk& jdk, const ToolCommand& command, JavaCommand parsed) {
  RestoredApp app{.program = std::move(parsed.program), .notices = std::move(parsed.notices)};
  app.program.shown_command_line = command.arguments;
  app.program.shown_command_line.insert(app.program.shown_command_line.begin(), jdk.java());
  for (const std::string_view entry : all_variables()) app.environment.emplace_back(entry);
  return app;
}

std::string digest_of_parsed(JavaCommand parsed) {
  std::erase_if(parsed.vm_options, is_crac_option);
  const Program& program = parsed.program;
  const std::vector<std::string> main{concat(static_cast<int>(program.mode)), program.target};
  return digest_of(
      binary::encode(std::vector{parsed.vm_options, parsed.agents, program.class_path, main, program.arguments}));
}

// A folder that will not do is better found now than when the app has warmed up.
std::string prepare_checkpoint_folder(const std::string& folder) {
  make_private_folder(folder);
  check_is_trusted_folder(folder);
  check(::access(folder.c_str(), W_OK), concat("cannot write to ", folder));
  return canonical_path(folder).value();
}

// The JVM has long started, so only properties can still be set.
std::vector<std::string> new_properties(const JavaCommand& command, const ImageSummary& checkpoint) {
  std::vector<std::string> properties;
  for (const std::string& option : command.vm_options) {
    if (option.starts_with("-D")) {
      properties.push_back(option.substr(2));
    } else if (std::ranges::count(checkpoint.vm_options, option) == 0) {
      throw Error(concat(option, " cannot be set in a restore; give it when the checkpoint is made"));
    }
  }
  return properties;
}

// Each line of /proc/net/unix ends with a socket's inode and its name.
std::string find_checkpoint_socket(pid_t app) {
  const std::string descriptors = concat("/proc/", app, "/fd/");
  check(::access(descriptors.c_str(), R_OK), concat("cannot look at process ", app));
  std::set<std::string> targets;
  for (const std::string& name : folder_entries(descriptors))
    targets.insert(link_target(AT_FDCWD, (descriptors + name).c_str()));
  for (const std::string& line : split(read_file("/proc/net/unix"), '\n')) {
    const std::vector<std::string> fields = split(line, ' ');
    if (fields.size() < 2 || !fields.back().starts_with(concat('@', kCheckpointSocketPrefix))) continue;
    if (targets.contains(concat("socket:[", fields[fields.size() - 2], ']'))) return fields.back();
  }
  throw Error(concat("process ", app, " takes no checkpoints: it must be running from zjava -XX:CRaCCheckpointTo=DIR"));
}

}  // namespace

bool is_crac_option(const std::string& word) {
  return word.starts_with("-XX:CRaCCheckpointTo=") || word.starts_with("-XX:CRaCRestoreFrom=");
}

std::string digest_of_command(const ToolCommand& command) {
  const Jdk jdk = jdk_of_tool(find_real_tool(command));
  return digest_of_parsed(parse_java_command(jdk, command.arguments, CommandKind::kUntilCheckpoint));
}

CheckpointedRun prepare_checkpointed_run(const ToolCommand& command, const std::string& folder) {
  const Jdk jdk = jdk_of_tool(find_real_tool(command));
  jdk.require_supported();
  JavaCommand parsed = parse_java_command(jdk, command.arguments, CommandKind::kUntilCheckpoint);
  std::string absolute_folder = prepare_checkpoint_folder(folder);
  std::vector<Condition> conditions = checkpoint_conditions();
  CheckpointedRun run{.spec = {.fingerprint = std::string(kTemplateFingerprint),
                               .java_home = jdk.home,
                               .vm_options = parsed.vm_options,
                               .platform = false,
                               .kind = CheckpointTemplate{},
                               .library_path = variable("LD_LIBRARY_PATH")},
                      .folder = std::move(absolute_folder),
                      .conditions = std::move(conditions)};
  run.command = {.java_home = jdk.home,
                 .directory = canonical_path(".").value_or("/"),
                 .digest = digest_of_parsed(parsed),
                 .arguments = command.arguments};
  run.app = app_of(jdk, command, std::move(parsed));
  return run;
}

void start_checkpointed_run(const CheckpointedRun& run) {
  const UniqueFd file = memory_file("app");
  write_all(file.get(), binary::encode(run));
  ::fcntl(file.get(), F_SETFD, 0);
  const std::vector words{installed_file("lib/zygote/zygote-template"), std::string(kCheckpointedRunOption),
                          concat(file.get())};
  const std::vector<std::string> environment = template_environment(run.spec.java_home);
  ::execve(words.front().c_str(), c_strings(words).data(), c_strings(environment).data());
  throw_errno(concat("cannot run ", words.front()));
}

VerifiedImage verify_checkpoint(const std::string& folder) {
  return verify_image(place_of_checkpoint(folder), checkpoint_conditions());
}

void restore_checkpoint(const ToolCommand& command, const std::string& folder, VerifiedImage verified,
                        const WayOut& way_out, int spent_descriptor, bool unblocks_signals) {
  const ImagePlace place = place_of_checkpoint(folder);
  const ImageSummary& summary = verified.image.tables.summary;
  const Jdk jdk{.home = summary.java_home};
  JavaCommand parsed = parse_java_command(jdk, command.arguments, CommandKind::kRestore);
  const Program& program = parsed.program;
  if (program.mode != LaunchMode::kClass) throw Error("a restore can name a main class, but no jar, module or source");
  // The class loader has the checkpoint's entries already. A lone "." is only java's default.
  std::erase_if(parsed.program.class_path, [&](const std::string& entry) {
    return program.shown_class_path == "." || std::ranges::count(summary.class_path, entry) > 0;
  });
  parsed.program.properties = new_properties(parsed, summary);
  RestoredApp app = app_of(jdk, command, std::move(parsed));
  app.spent_descriptor = spent_descriptor;
  app.unblocks_signals = unblocks_signals;

  // The first restore notes which pages it writes as it begins, and later ones copy those before the thaw.
  const std::string heading = verified.image.digest + '\n';
  std::string working_set = read_trusted_file(place.file(".pages")).value_or("");
  if (working_set.starts_with(heading)) {
    working_set.erase(0, heading.size());
  } else {
    working_set.clear();
    app.working_set_file = place.file(".pages");
    app.working_set_heading = heading;
  }
  restore_image(std::move(verified), std::move(app), way_out, working_set);
}

bool ask_for_checkpoint(pid_t app) {
  const SocketName name(find_checkpoint_socket(app));
  const UniqueFd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  check(::connect(socket.get(), name.get(), name.size), concat("cannot reach process ", app));
  if (peer_credentials(socket.get()).pid != app) throw Error(concat("process ", app, " has ended"));
  const std::string answer = read_to_end(socket.get());
  if (answer.empty()) throw Error(concat("process ", app, " gave no answer"));
  if (answer == kCheckpointIsSaved) return true;
  if (answer == kCheckpointIsSavedAndAppGoesOn) return false;
  throw CheckpointRefused(concat("no checkpoint was taken, and the app goes on. In the way:\n", trim(answer)));
}

void run_with_checkpoints(const ToolCommand& command, const CheckpointOptions& options) {
  if (options.checkpoint_to == "" || options.restore_from == "") throw Error("a CRaC option names no folder");
  if (!options.restore_from) start_checkpointed_run(prepare_checkpointed_run(command, options.checkpoint_to.value()));
  try {
    restore_checkpoint(command, *options.restore_from, verify_checkpoint(*options.restore_from),
                       {.message = "zjava: the kernel refused a step of the restore\n"});
  } catch (const Error& error) {
    throw Error(concat("cannot restore ", *options.restore_from, ": ", error.what()));
  }
}

}  // namespace zygote
