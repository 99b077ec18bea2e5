// The daemon, which under the name app_process takes Android's command line.

#include <malloc.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cstdio>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/lines.h"
#include "base/paths.h"
#include "base/text.h"
#include "daemon/build_image.h"
#include "daemon/config/app_process.h"
#include "daemon/config/inherited_sockets.h"
#include "daemon/flags.h"
#include "daemon/server/server.h"

namespace zygote {
namespace {

Config load_config(const std::vector<std::string>& arguments) {
  Config config = read_command_line(arguments);
  use_inherited_sockets(config);
  if (config.socket.empty()) config.socket = variable("ZYGOTE_SOCKET").value_or("");
  if (config.socket.empty() && config.android_socket.empty())
    throw Error("no socket is given: use --socket PATH, or set ZYGOTE_SOCKET");
  grant_by_socket_modes(config);
  if (is_inherited_socket(config.socket)) default_to_on_demand(config);
  return config;
}

int run_app_process(const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "--version")) {
    write_all(STDOUT_FILENO, arguments[0] == "--help" ? concat(kAppProcessUsage, kAppProcessExamples)
                                                      : "app_process " ZYGOTE_VERSION "\n");
    return 0;
  }
  AppProcessCommand command;
  try {
    command = parse_app_process(arguments);
  } catch (const Error& error) {
    write_all(STDERR_FILENO, concat("Error: ", printable(error.what()), '\n', kAppProcessUsage));
    return kAppProcessUsageStatus;
  }
  if (!command.zygote) exec_class(command);
  const char* default_name = sizeof(void*) == 8 ? "zygote64" : "zygote";
  ::prctl(PR_SET_NAME, command.nice_name.empty() ? default_name : command.nice_name.c_str());
  Server([&command] { return zygote_config(command); }).run();
  return 0;
}

}  // namespace
}  // namespace zygote

int main(int argc, char** argv) {
  ::mallopt(M_ARENA_MAX, 1);  // glibc would reserve 64 MiB of addresses for each worker thread
  try {
    const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
    if (argc > 0 && zygote::file_name(argv[0]).starts_with("app_process")) return zygote::run_app_process(arguments);
    if (std::ranges::count(arguments, "--build-image") > 0) {
      zygote::build_image(zygote::read_command_line(arguments));
    } else {
      zygote::Server([&arguments] { return zygote::load_config(arguments); }).run();
    }
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "zygoted: %s\n", zygote::printable_paragraph(error.what()).c_str());
    return 1;
  }
}
