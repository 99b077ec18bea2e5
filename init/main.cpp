#include <fcntl.h>
#include <linux/reboot.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"
#include "init/rc/loader.h"
#include "init/system/java_check.h"
#include "init/system/main_loop.h"
#include "protocol/init/property_wire.h"

namespace zygote::init {
namespace {

std::string describe_triggers(const Action& action) {
  Words triggers;
  if (!action.event.empty()) triggers.push_back(action.event);
  for (const auto& [name, value] : action.conditions) triggers.push_back(concat("property:", name, '=', value));
  return join(triggers, " && ");
}

int print_check(const std::string& path) {
  Script script = check_file(path);
  check_java_commands(script);
  for (const ServiceSpec& service : script.services) {
    std::cout << printable(concat("service ", service.name, ' ', join(service.command, " "))) << '\n';
  }
  for (const Action& action : script.actions) std::cout << "on " << printable(describe_triggers(action)) << '\n';
  for (const std::string& line : script.skipped) std::cout << printable(line) << '\n';
  for (const std::string& line : script.errors) std::cerr << printable(line) << '\n';
  std::cout << printable(path) << ": services " << script.services.size() << ", actions " << script.actions.size()
            << ", skipped " << script.skipped.size() << ", errors " << script.errors.size() << '\n';
  return script.errors.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

// If init starts with a standard stream closed, the next file that it opens would get that descriptor number and be
// taken for the stream.
void fill_closed_standard_streams() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (::fcntl(fd, F_GETFD) < 0 && ::open("/dev/null", O_RDWR) < 0) ::open("/", O_RDONLY);
  }
}

// Returns whether init is the machine's first process. The kernel lets only that process take over Ctrl-Alt-Del, and
// refuses the first process of a container.
bool take_over_machine() { return ::getpid() == 1 && ::reboot(RB_DISABLE_CAD) == 0; }

void end_machine(const Ending& ending) {
  ::kill(-1, SIGKILL);
  ::sync();
  if (ending.kind == Ending::Kind::kPowerOff) ::reboot(RB_POWER_OFF);
  if (ending.kind != Ending::Kind::kReboot) ::reboot(RB_HALT_SYSTEM);
  if (ending.target.empty()) ::reboot(RB_AUTOBOOT);
  ::syscall(SYS_reboot, LINUX_REBOOT_MAGIC1, LINUX_REBOOT_MAGIC2, LINUX_REBOOT_CMD_RESTART2, ending.target.c_str());
}

int run_init(int argc, char** argv) {
  Options options{.socket_directory = property_wire::default_socket_directory()};
  bool check_only = false;
  CLI::App app("Starts and supervises services as Android's init does.", "zygote-init");
  app.footer("Examples:\n  zygote-init --check board.rc\n  zygote-init --socket-dir /run/board board.rc");
  app.set_version_flag("--version", "zygote-init " ZYGOTE_VERSION);
  app.add_option("FILE", options.script, "The rc file, or a folder of them")->type_name("")->required();
  app.add_flag("--check", check_only, "Parse the file, list what it holds, and run nothing");
  app.add_option("--socket-dir", options.socket_directory, "Where sockets go")->capture_default_str()->type_name("DIR");
  app.add_option("--log-dir", options.log_folder, "Where the services' logs go; the default is beside the sockets")
      ->type_name("DIR");
  app.add_option("-p,--property", options.properties, "Set a property before the files are read")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--grant", options.grants, "Let a user set the properties that match")
      ->type_name("USER:PATTERN")
      ->allow_extra_args(false);
  app.add_option("--cgroup", options.cgroup_folder, "Where services with memcg options get a cgroup")->type_name("DIR");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(concat(error.what(), "; see zygote-init --help"));
  }
  if (check_only) return print_check(options.script);

  fill_closed_standard_streams();
  const bool owns_machine = take_over_machine();
  const Ending ending = run_main_loop(options);
  if (owns_machine) end_machine(ending);
  return ending.is_failure ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace
}  // namespace zygote::init

int main(int argc, char** argv) {
  try {
    return zygote::init::run_init(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "zygote-init: " << zygote::printable(error.what()) << '\n';
    return EXIT_FAILURE;
  }
}
