#include "daemon/flags.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/process/cgroup.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr const char* kDaemonExamples = R"(Options for the VM follow "--". Flags override the configuration file.

Examples:
  zygoted --socket /tmp/z/s -cp app.jar --preload classes.txt
  zygoted --socket /tmp/z/s -cp 'lib/*' --profile app.profile -- -Xmx64m -XX:+UseSerialGC
  zygoted --config /etc/zygote/zygote.json)";

// Only the template's program links the natives, so that program prints the list.
[[noreturn]] void print_natives() {
  const std::string program = installed_file("lib/zygote/zygote-template");
  ::execl(program.c_str(), "zygoted", "--list-natives", nullptr);
  throw_errno(concat("cannot run ", program));
}

// Sets what the arguments give, and leaves the rest of the configuration as it is. Returns the file that they name.
std::string apply_flags(std::vector<std::string> arguments, Config& config) {
  const auto separator = std::ranges::find(arguments, "--");
  if (separator != arguments.end()) config.vm_options.insert(config.vm_options.end(), separator + 1, arguments.end());
  arguments.erase(separator, arguments.end());
  std::ranges::replace_if(
      arguments, [](const std::string& word) { return word == "-cp" || word == "-classpath"; }, "--class-path");
  std::ranges::reverse(arguments);  // as CLI11 takes them

  CLI::App app("Boots one JVM, and forks it for each request on a socket.", "zygoted");
  app.footer(kDaemonExamples);
  app.set_version_flag("--version", "zygoted " ZYGOTE_VERSION);
  std::string file;
  std::string optional_file;
  bool manages_own_cgroup = false;
  const auto option = [&app](const char* name, const char* kind, auto& value, const char* help) {
    return app.add_option(name, value, help)->type_name(kind);
  };
  option("--socket", "PATH", config.socket, "Where to listen; the default is $ZYGOTE_SOCKET");
  option("--android-socket", "PATH", config.android_socket, "Where to listen for Android's zygote protocol");
  option("--config", "FILE", file, "JSON configuration");
  option("--config-if-present", "FILE", optional_file, "The same, but the file may be missing");
  option("--class-path", "PATH", config.class_path, "Also -cp: jars, folders and wildcards, as for java")
      ->allow_extra_args(false);
  option("--java-home", "DIR", config.java_home, "The JDK; the default is $JAVA_HOME, then java on PATH");
  option("--profile", "FILE", config.profile, "Classes to load and link, from zygotectl record");
  option("--preload", "FILE", config.preload, "Classes to initialize, one on each line");
  option("--warm-up", "COMMAND", config.warm_up,
         "\"CLASS ARG...\" to run before forking; it must have no side effects");
  option("--warm-up-rounds", "N", config.warm_up_rounds, "How often; the default is 300 times or 10 seconds");
  std::map<std::string, Trust> trust_levels;
  for (const auto& [level, name] : enum_names(Trust{})) trust_levels.emplace(name, level);
  option("--warm-up-trust", "LEVEL", config.warm_up_trust,
         "Which calls may be warm: same_options, any_arguments or full")
      ->transform(CLI::CheckedTransformer(trust_levels).description(""));
  option("--restore", "DIR", config.restore, "Serve each request from the checkpoint in this folder");
  option("--cache", "DIR", config.cache, "Save the template here as an image, and restore it at the next start");
  option("--image-key", "KEY", config.image_key, "")->group("");
  app.add_flag("--build-image")->description("Only save an image in the cache, and then exit");
  option("--spares", "N", config.spares, "Children to keep forked ahead of time");
  option("--idle-timeout", "SECONDS", config.idle_timeout, "Exit after this long without an app");
  option("--refusal-file", "FILE", config.refusal_file, "If a template fails to boot, write why there and exit");
  app.add_flag("--own-cgroup", manages_own_cgroup,
               "Unless another is configured, put limited apps below this process's cgroup");
  app.add_flag("--learn", config.learn, "Add what apps load to the profile, and rebuild the template with it");
  option("--learn-seconds", "N", config.learn_seconds, "How long a java command runs before its image is built");
  app.add_flag_callback(
      "--on-demand", [&config] { config.on_demand = true; }, "Boot the template only when a request needs it");
  app.add_flag("--javac", config.javac, "Warm up the JDK's compiler");
  app.add_flag_callback(
      "--no-platform", [&config] { config.platform = false; }, "Hide zygote.jar and its natives from apps");
  app.add_flag_callback("--list-natives", print_natives,
                        "Print the class, name and descriptor of each native, and exit");
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::exit(app.exit(request));
  } catch (const CLI::ExtrasError& error) {
    throw Error(concat(error.what(), "; the VM's options go after \"--\"; see zygoted --help"));
  } catch (const CLI::ParseError& error) {
    throw Error(concat(error.what(), "; see zygoted --help"));
  }
  if (manages_own_cgroup && config.cgroup.empty()) config.cgroup = starting_cgroup();
  struct stat ignored {};
  const bool is_missing = ::lstat(optional_file.c_str(), &ignored) < 0 && errno == ENOENT;
  return file.empty() && !is_missing ? optional_file : file;
}

}  // namespace

Config read_command_line(const std::vector<std::string>& arguments) {
  Config config;
  if (const std::string file = apply_flags(arguments, config); !file.empty()) {
    config = read_config_file(file);
    apply_flags(arguments, config);
  }
  return config;
}

}  // namespace zygote
