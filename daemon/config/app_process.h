#pragma once

// Android's command line: app_process [VM-OPTION...] DIRECTORY [MODE-OPTION...] [CLASS [ARG...]]

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/config/config.h"

namespace zygote {

inline constexpr int kAppProcessUsageStatus = 10;
inline constexpr std::string_view kAppProcessUsage =
    "Usage: app_process [java-options] cmd-dir start-class-name [options]\n"
    "       app_process [java-options] cmd-dir --zygote [--start-system-server] [--socket-name=NAME]\n"
    "                   [--enable-lazy-preload] [--config=FILE] [--cache=DIR]\n"
    "Before the class: --application, --nice-name=NAME, --config=FILE\n";
inline constexpr std::string_view kAppProcessExamples =
    "\nExamples:\n"
    "  app_process -cp app.jar /usr/bin com.example.Main a b\n"
    "  app_process -cp app.jar /usr/bin --zygote    # as a service of zygote-init, with `socket zygote stream 660`\n";

struct AppProcessCommand {
  std::vector<std::string> vm_options;
  std::optional<std::string> class_path;
  std::string cache;  // for a configuration that names none
  std::string config_file;
  bool zygote = false;
  bool start_system_server = false;
  bool lazy_preload = false;
  bool application = false;
  std::string socket_name = "zygote";
  std::string abi_list;
  std::string nice_name;
  std::vector<std::string> main;  // the class and its arguments
};

// Throws Error for an unknown option, and for neither or both of a class and --zygote.
AppProcessCommand parse_app_process(std::span<const std::string> arguments);

// The configuration file, overridden by the command line and given init's sockets. Throws Error.
Config zygote_config(const AppProcessCommand& command);

// Becomes a JVM that runs the class, with zygote.jar and its natives. Throws Error.
[[noreturn]] void exec_class(const AppProcessCommand& command);

}  // namespace zygote
