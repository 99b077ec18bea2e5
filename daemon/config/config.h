#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/log/log.h"
#include "base/process/seccomp.h"
#include "daemon/policy/policy.h"
#include "protocol/template/warmth.h"

namespace zygote {

// docs/init.md describes each key.
struct SystemServerConfig {
  std::string main_class;
  std::vector<std::string> arguments;
  std::string nice_name = "system_server";
  std::optional<std::string> user;
  std::optional<std::string> group;
  std::vector<std::string> groups;
  std::optional<std::vector<std::string>> capabilities;
};

// docs/daemon.md describes each key.
struct Config {
  std::string socket;
  std::optional<std::string> java_home;
  std::vector<std::string> class_path;  // each may hold several entries, and wildcards
  std::vector<std::string> vm_options;
  std::string profile;
  std::vector<std::string> native_libraries;
  std::string preload;
  std::string warm_up;
  std::optional<uint32_t> warm_up_rounds;
  std::string warm_up_directory;
  std::vector<std::string> warm_up_environment;
  std::optional<std::string> warm_up_class_path;  // as java.class.path is to show it; zjava sets this
  Trust warm_up_trust = Trust::kSameOptions;
  std::vector<std::string> start;
  std::string restore;
  std::optional<SystemServerConfig> system_server;
  bool learn = false;
  bool javac = false;
  bool platform = true;
  uint16_t spares = 2;
  uint32_t boot_timeout = 300;  // in seconds, like idle_timeout
  uint32_t idle_timeout = 0;
  std::string refusal_file;
  std::string cache;
  uint32_t learn_seconds = 20;
  uint32_t build_timeout = 1800;  // in seconds
  std::optional<bool> on_demand;
  log::Level log_level = log::Level::kInfo;

  // docs/security.md describes these.
  std::vector<Grant> allow;
  std::map<std::string, SeccompFilter> seccomp{{"jvm", {.base = "jvm"}}, {"compute", {.base = "compute"}}};
  std::string cgroup;
  uint32_t max_connections = 4096;
  uint32_t max_apps = 4096;
  uint32_t max_queue = 1024;
  uint32_t max_per_user = 256;

  std::string android_socket;
  // A service manager may pass several sockets for each protocol. These are the ones after the first, and have no key.
  std::vector<std::string> more_sockets;
  std::vector<std::string> more_android_sockets;
  bool is_stand_in = false;    // set by TemplateSupply, for its second template
  bool ignores_image = false;  // whether the template must boot even if the cache has an image that fits
  std::string image_key;       // set by zjava, which names its images itself
  // These come from Android's command line, and have no key.
  std::string abi_list;
  bool lazy_preload = false;  // `preload` waits until a client asks for it
};

// Reads the file and the command line afresh. Throws Error.
using ConfigSource = std::function<Config()>;

// A service manager's daemon that has a cache, and nothing for its template to hold, is there for java commands. So
// unless the configuration says otherwise, this makes it boot its template only when a request needs one.
void default_to_on_demand(Config& config);

// Paths in the file are relative to its folder. An error gives the file, line and key.
Config read_config_file(const std::string& path);

// These resolve a path, or each entry of some class paths, against a folder.
std::string resolve(const std::string& folder, const std::string& path);
std::vector<std::string> resolve_entries(const std::string& folder, const std::vector<std::string>& paths);

}  // namespace zygote
