#include "daemon/config/app_process.h"

#include <unistd.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/jdk.h"
#include "base/text.h"
#include "daemon/config/inherited_sockets.h"
#include "protocol/init/inherited.h"

namespace zygote {
namespace {

constexpr const char* kDefaultConfigFile = "/etc/zygote/zygote.json";

// True if the word is `prefix` and a value.
template <class Value>
bool take_value(std::string_view word, std::string_view prefix, Value& value) {
  if (!word.starts_with(prefix)) return false;
  value = std::string(word.substr(prefix.size()));
  return true;
}

// Returns the remaining arguments, which start with the directory.
std::span<const std::string> parse_vm_options(std::span<const std::string> words, AppProcessCommand& command) {
  for (; !words.empty() && words[0].starts_with('-'); words = words.subspan(1)) {
    const std::string& word = words[0];
    if (word == "--") return words.subspan(1);
    if (word == "-cp" || word == "-classpath") {
      if (words.size() == 1) throw Error(concat(word, " needs a class path"));
      words = words.subspan(1);
      command.class_path = words[0];
    } else if (word == "--zygote") {
      throw Error("--zygote must follow the directory");
    } else if (word != "-Xzygote" && !take_value(word, "-Djava.class.path=", command.class_path) &&
               !take_value(word, "--config=", command.config_file)) {
      command.vm_options.push_back(word);
    }
  }
  return words;
}

void parse_mode_option(const std::string& word, AppProcessCommand& command) {
  if (word == "--zygote")
    command.zygote = true;
  else if (word == "--start-system-server")
    command.start_system_server = true;
  else if (word == "--enable-lazy-preload")
    command.lazy_preload = true;
  else if (word == "--application")
    command.application = true;
  else if (!take_value(word, "--socket-name=", command.socket_name) &&
           !take_value(word, "--abi-list=", command.abi_list) && !take_value(word, "--nice-name=", command.nice_name) &&
           !take_value(word, "--config=", command.config_file) && !take_value(word, "--cache=", command.cache)) {
    throw Error(concat("unknown option ", word));
  }
}

Config read_app_process_config(const AppProcessCommand& command) {
  const bool has_default = ::access(kDefaultConfigFile, F_OK) == 0;
  Config config;
  if (!command.config_file.empty() || has_default) {
    config = read_config_file(command.config_file.empty() ? kDefaultConfigFile : command.config_file);
  }
  if (command.class_path)
    config.class_path = {*command.class_path};
  else if (const auto inherited = variable("CLASSPATH"))
    config.class_path.push_back(*inherited);
  config.vm_options.insert(config.vm_options.end(), command.vm_options.begin(), command.vm_options.end());
  return config;
}

}  // namespace

AppProcessCommand parse_app_process(std::span<const std::string> arguments) {
  AppProcessCommand command;
  arguments = parse_vm_options(arguments, command);
  if (!arguments.empty()) arguments = arguments.subspan(1);  // Android ignores the directory too
  for (; !arguments.empty() && arguments[0].starts_with('-'); arguments = arguments.subspan(1)) {
    parse_mode_option(arguments[0], command);
  }
  command.main.assign(arguments.begin(), arguments.end());
  if (!command.zygote && command.main.empty()) throw Error("no class name or --zygote supplied.");
  if (command.zygote && !command.main.empty())
    throw Error(concat("--zygote takes no class, but got ", command.main[0]));
  return command;
}

Config zygote_config(const AppProcessCommand& command) {
  Config config = read_app_process_config(command);
  config.lazy_preload = command.lazy_preload;
  if (config.cache.empty()) config.cache = command.cache;
  config.abi_list = command.abi_list;
  if (!command.start_system_server) {
    config.system_server.reset();
  } else if (!config.system_server) {
    throw Error(concat("--start-system-server needs \"system_server\" in ",
                       command.config_file.empty() ? kDefaultConfigFile : command.config_file));
  }
  config.android_socket = android_socket_path(command.socket_name);
  if (config.android_socket.empty()) {
    throw Error(concat(android_variable(kAndroidSocketPrefix, command.socket_name),
                       " names no socket: give the service a `socket ", command.socket_name, " stream 660` line"));
  }
  const std::string control = android_socket_path(concat(command.socket_name, kControlSocketSuffix));
  if (!control.empty()) config.socket = control;
  grant_by_socket_modes(config);
  default_to_on_demand(config);
  return config;
}

void exec_class(const AppProcessCommand& command) {
  Config config = read_app_process_config(command);
  const Jdk jdk = find_jdk(config.java_home);
  const std::string java = jdk.java();
  if (jdk.traits().warns_of_native_access) config.vm_options.emplace_back("--enable-native-access=ALL-UNNAMED");
  if (config.class_path.empty()) config.class_path.emplace_back(".");
  config.class_path.push_back(installed_file("lib/zygote/zygote.jar"));

  std::vector<std::string> words{command.nice_name.empty() ? java : command.nice_name};
  words.insert(words.end(), config.vm_options.begin(), config.vm_options.end());
  words.insert(words.end(), {"-cp", join(config.class_path, ":")});
  words.insert(words.end(), command.main.begin(), command.main.end());
  // Android sends an application's output to the log, and under init or systemd that is standard error.
  if (command.application) check(::dup2(STDERR_FILENO, STDOUT_FILENO), "cannot redirect the output");
  ::execv(java.c_str(), c_strings(words).data());
  throw_errno(concat("cannot run ", java));
}

}  // namespace zygote
