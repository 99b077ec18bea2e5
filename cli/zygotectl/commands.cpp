#include "cli/zygotectl/commands.h"

#include <array>

#include <CLI/CLI.hpp>

#include "base/process/settings.h"
#include "base/text.h"
#include "cli/zjava/inventory.h"
#include "cli/zygotectl/checkpoint_command.h"
#include "cli/zygotectl/daemon_commands.h"
#include "cli/zygotectl/env_command.h"
#include "cli/zygotectl/explain_command.h"
#include "cli/zygotectl/image_command.h"
#include "cli/zygotectl/init_commands.h"
#include "cli/zygotectl/spawn_command.h"
#include "cli/zygotectl/spawn_options.h"
#include "cli/zygotectl/stats_command.h"
#include "cli/zygotectl/warm_command.h"

namespace zygote {
namespace {

void add_init_options(CLI::App& parser, ClientOptions& options) {
  parser
      .add_option("--socket-dir", options.socket_directory,
                  "Use the zygote-init that has its sockets here, and its daemon")
      ->type_name("DIR");
}

void add_logs_options(CLI::App& parser, ClientOptions& options) {
  add_init_options(parser, options);
  parser.add_flag("-f,--follow", options.follow, "Go on printing new lines");
}

void add_daemon_options(CLI::App& parser, ClientOptions& options) {
  // CLI11 would leave an optional unset for an empty value, and the command would then go to another daemon.
  const auto name_socket = [&options](const std::string& path) { options.named_socket = path; };
  parser
      .add_option_function<std::string>("--socket", name_socket, "The daemon's socket; the default is $ZYGOTE_SOCKET")
      ->type_name("PATH");
  add_init_options(parser, options);
}

void add_limiting_options(CLI::App& parser, SpawnRequest& request) {
  for (const SpawnOption& option : spawn_options()) {
    const auto apply = [&option, &request](const std::string& text) {
      try {
        option.apply(request, text);
      } catch (const Error& error) {
        throw Error(concat(option.name, ": ", error.what()));
      }
    };
    if (option.value == nullptr) {
      parser.add_flag_callback(
          option.name, [apply] { apply(""); }, option.help);
    } else {
      parser.add_option(option.name, option.help)->type_name(option.value)->take_all()->each(apply);
    }
  }
}

void add_spawn_options(CLI::App& parser, ClientOptions& options) {
  add_daemon_options(parser, options);
  parser.add_flag("--detach", options.spawn.detach,
                  "Print the pid and return; the app's output goes to stderr, unless that is a pipe");
  parser.add_option("--nice-name", options.spawn.nice_name, "The name that ps shows")->type_name("NAME");
  parser.add_option("--class-path", options.class_path, "Also -cp: entries to search after the daemon's")
      ->type_name("PATH");
  parser.add_flag("--java", options.is_java_command, "All the words after this one are java's");
  parser.add_option("--report", options.report, "Write how the app ended, and what it used, as JSON")
      ->type_name("FILE");
  add_limiting_options(parser, options.spawn);
}

void add_report_options(CLI::App& parser, ClientOptions& options) {
  add_daemon_options(parser, options);
  parser.add_flag("--json", options.json, "Print JSON instead of a table");
}

void add_kill_options(CLI::App& parser, ClientOptions& options) {
  add_daemon_options(parser, options);
  parser.add_option("-s,--signal", options.signal, "A name or number; the default is TERM")->type_name("SIGNAL");
}

void add_stop_options(CLI::App& parser, ClientOptions& options) {
  add_daemon_options(parser, options);
  parser.add_flag("--all", options.all, "Drop all of zjava's images instead");
}

void add_record_options(CLI::App& parser, ClientOptions& options) {
  parser.add_option("--output", options.profile, "The profile, for zygoted --profile")->type_name("FILE");
}

void add_image_options(CLI::App& parser, ClientOptions& options) {
  parser.add_option("--config", options.config, "Build the image for this configuration of zygoted")->type_name("FILE");
  parser.add_option("--cache", options.cache, "Where to put it, instead of the configuration's cache")
      ->type_name("DIR");
  parser.add_option("--show", options.image, "Say what this image holds, and whether it fits")->type_name("PATH");
}

void add_warm_options(CLI::App& parser, ClientOptions& options) {
  parser.add_flag("--any-arguments", options.takes_any_arguments,
                  "Vouch that the program keeps nothing of its arguments from one run to the next");
}

void add_env_options(CLI::App& parser, ClientOptions& options) {
  CLI::Option* const off = parser.add_flag("--off", options.off, "Print the commands that undo it");
  parser.add_flag("--print-home", options.prints_home, "Print only the path of the JDK of links, as for an IDE")
      ->excludes(off);
  parser.add_option("--shell", options.shell, "bash, zsh, sh or fish; the default is the shell that runs this")
      ->type_name("NAME")
      ->check(CLI::IsMember({"bash", "zsh", "sh", "fish"}).description(""));
}

void add_stats_options(CLI::App& parser, ClientOptions& options) {
  CLI::Option* const json = parser.add_flag("--json", options.json, "Print JSON instead of a table");
  parser.add_flag("--zero", options.zero, "Forget all counts and times")->excludes(json);
}

void add_no_options(CLI::App& /*parser*/, ClientOptions& /*options*/) {}

std::string respell_java_option(const std::string& option) {
  return option == "-cp" || option == "-classpath" ? "--class-path" : option;
}

// kill(1) takes a signal as -9 or -KILL.
std::string respell_signal(const std::string& option) {
  const std::string name = option.substr(1);
  return parse_integer<unsigned>(name) || signal_named(name) ? "--signal=" + name : option;
}

void sync_images(const ClientOptions& /*options*/) {
  await_builders();
  confirm_copied_images(ImageCache());
}

// Adapts a command that takes no operands.
template <auto kRun>
void without_operands(const ClientOptions& options, const std::vector<std::string>& /*operands*/) {
  kRun(options);
}

constexpr auto kCommands = std::to_array<ClientCommand>({
    {.name = "spawn",
     .description = "Run a class with this stdio, directory and environment",
     .operands = "CLASS [ARG...] | --java WORD...",
     .fewest_operands = 1,
     .most_operands = ClientCommand::kAnyNumber,
     .examples = "--socket /tmp/z/s spawn com.example.Main a b\n"
                 "--socket /tmp/z/s spawn --detach --nice-name web com.example.Server\n"
                 "--socket /tmp/z/s spawn -cp submission --seccomp compute --timeout 2s Main\n"
                 "--socket /tmp/z/s spawn --user web --java -Xmx64m -jar web.jar",
     .advice = "the VM's options go to zygoted, after \"--\", or follow --java, and zjava takes any of java's; see "
               "zygotectl help spawn",
     .add_options = add_spawn_options,
     .respell = respell_java_option,
     .run = spawn},
    {.name = "events",
     .description = "Print a line of JSON whenever an app starts or ends",
     .examples = "--socket /tmp/z/s events",
     .add_options = add_daemon_options,
     .run = without_operands<show_events>},
    {.name = "status",
     .description = "Show the daemon and its template; with no socket, show zjava's images",
     .examples = "status\n--socket /tmp/z/s status --json",
     .add_options = add_report_options,
     .run = without_operands<show_status>},
    {.name = "ps",
     .description = "List the daemon's apps; with no socket, list zjava's apps",
     .examples = "ps\n--socket /tmp/z/s ps --json",
     .add_options = add_report_options,
     .run = without_operands<show_apps>},
    {.name = "kill",
     .description = "Send a signal to an app",
     .operands = "PID",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes_options_after_operands = true,
     .examples = "--socket /tmp/z/s kill 4242\nkill -s QUIT 4242",
     .add_options = add_kill_options,
     .respell = respell_signal,
     .run = kill_app},
    {.name = "reload",
     .description = "Read the configuration again, and replace the template",
     .examples = "--socket /tmp/z/s reload",
     .add_options = add_daemon_options,
     .run = without_operands<reload>},
    {.name = "stop",
     .description = "End the daemon and its attached apps",
     .examples = "--socket /tmp/z/s stop\nstop --all",
     .add_options = add_stop_options,
     .run = without_operands<stop>},
    {.name = "record",
     .description = "Run java, and add the classes that it loads to a profile",
     .operands = "--output FILE -- JAVA-ARGUMENT...",
     .fewest_operands = 1,
     .most_operands = ClientCommand::kAnyNumber,
     .examples = "record --output app.profile -- -cp app.jar com.example.Main",
     .advice = "java's arguments go after \"--\"",
     .add_options = add_record_options,
     .run = record},
    {.name = "image",
     .description = "Build a daemon's image ahead of time, or describe an image",
     .examples = "image --config /etc/zygote/zygote.json --cache /var/cache/zygoted\n"
                 "image --show /var/cache/zygoted/5f0c1e7a9b3d2468.image",
     .add_options = add_image_options,
     .run = without_operands<build_or_show_image>},
    {.name = "env",
     .description = "Route a shell's Java through zjava, with: eval \"$(zygotectl env)\"",
     .examples = "env\nenv --off\nenv --print-home",
     .add_options = add_env_options,
     .run = without_operands<print_environment>},
    {.name = "stats",
     .description = "Show zjava's hits, misses and time saved for each program",
     .examples = "stats\nstats --json",
     .add_options = add_stats_options,
     .run = without_operands<show_statistics>},
    {.name = "explain",
     .description = "Run a command, and say how its JVMs started and what would make them faster",
     .operands = "-- COMMAND [ARG...]",
     .fewest_operands = 1,
     .most_operands = ClientCommand::kAnyNumber,
     .examples = "explain -- mvn -q compile",
     .advice = "the command goes after \"--\"",
     .add_options = add_no_options,
     .run = explain},
    {.name = "sync",
     .description = "Wait for the images that zjava is building, and check those that were copied",
     .examples = "sync",
     .add_options = add_no_options,
     .run = without_operands<sync_images>},
    {.name = "warm",
     .description = "Make a tool's command its warm-up under zjava, and show the gain",
     .operands = "-- COMMAND [ARG...]",
     .fewest_operands = 1,
     .most_operands = ClientCommand::kAnyNumber,
     .examples = "warm -- google-java-format src/Sample.java",
     .advice = "the tool's command goes after \"--\"",
     .add_options = add_warm_options,
     .run = set_up_warm_up},
    {.name = "checkpoint",
     .description = "Save an app that runs from zjava -XX:CRaCCheckpointTo=DIR, and end it",
     .operands = "PID",
     .fewest_operands = 1,
     .most_operands = 1,
     .examples = "checkpoint 4242",
     .add_options = add_no_options,
     .run = request_checkpoint},
    {.name = "getprop",
     .description = "Print one of init's properties, or all",
     .operands = "[NAME [DEFAULT]]",
     .most_operands = 2,
     .examples = "getprop init.svc.zygote",
     .add_options = add_init_options,
     .run = getprop},
    {.name = "setprop",
     .description = "Set one of init's properties",
     .operands = "NAME VALUE",
     .fewest_operands = 2,
     .most_operands = 2,
     .examples = "setprop ctl.restart web",
     .add_options = add_init_options,
     .run = setprop},
    {.name = "service",
     .description = "Control one of init's services, or list them",
     .operands = "[list | start|stop|restart|status|wait NAME]",
     .most_operands = 2,
     .examples = "service\nservice restart web",
     .add_options = add_init_options,
     .run = control_service},
    {.name = "logs",
     .description = "Print the log of one of init's services",
     .operands = "NAME",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes_options_after_operands = true,
     .examples = "logs web\nlogs --follow web",
     .add_options = add_logs_options,
     .run = print_log},
    {.name = "metrics",
     .description = "Print figures about init's services, for Prometheus",
     .examples = "metrics",
     .add_options = add_init_options,
     .run = print_metrics},
});

}  // namespace

std::span<const ClientCommand> client_commands() { return kCommands; }

void add_global_options(CLI::App& parser, ClientOptions& options) {
  add_daemon_options(parser, options);
  parser.add_option("--socket-owner", options.socket_owner, "Trust a daemon that runs as this user")->type_name("UID");
}

}  // namespace zygote
