#include "daemon/config/config.h"

#include <filesystem>

#include "base/files.h"
#include "base/json/fields.h"
#include "base/process/accounts.h"
#include "base/process/capabilities.h"
#include "base/process/compile_plan.h"

namespace zygote {

namespace log {
constexpr auto enum_names(Level /*tag*/) {
  return std::to_array<std::pair<Level, std::string_view>>(
      {{Level::kDebug, "debug"}, {Level::kInfo, "info"}, {Level::kWarning, "warning"}, {Level::kError, "error"}});
}
}  // namespace log

void describe(auto& field, Grant& grant) {
  const auto each = [&field](const char* key, std::function<void(const std::string&)> take) {
    json::EachText items{std::move(take)};
    field(key, items);
  };
  each("users", [&](const std::string& text) { grant.users.push_back(find_uids(text)); });
  each("groups", [&](const std::string& text) { grant.groups.push_back(find_gid(text)); });
  each("run_as", [&](const std::string& text) { grant.run_as.push_back(parse_range(text)); });
  each("capabilities", [&](const std::string& text) { grant.capabilities |= parse_capabilities(text); });
  field("classes", grant.classes);
  field("namespaces", grant.namespaces);
  field("confined", grant.confined);
  field("checkpoint", grant.checkpoint);
}

void describe(auto& field, SeccompFilter& profile) {
  field("base", profile.base);
  field("allow", profile.allow);
  field("deny", profile.deny);
}

void describe(auto& field, SystemServerConfig& server) {
  field("class", server.main_class);
  field("arguments", server.arguments);
  field("nice_name", server.nice_name);
  field("user", server.user);
  field("group", server.group);
  field("groups", server.groups);
  field("capabilities", server.capabilities);
}

void describe(auto& field, Config& config) {
  field("socket", config.socket);
  field("java_home", config.java_home);
  field("class_path", config.class_path);
  field("vm_options", config.vm_options);
  field("profile", config.profile);
  field("native_libraries", config.native_libraries);
  field("preload", config.preload);
  field("warm_up", config.warm_up);
  field("warm_up_rounds", config.warm_up_rounds);
  field("warm_up_directory", config.warm_up_directory);
  field("warm_up_environment", config.warm_up_environment);
  field("warm_up_class_path", config.warm_up_class_path);
  field("warm_up_trust", config.warm_up_trust);
  field("start", config.start);
  field("restore", config.restore);
  field("system_server", config.system_server);
  field("learn", config.learn);
  field("javac", config.javac);
  field("platform", config.platform);
  field("spares", config.spares);
  field("boot_timeout", config.boot_timeout);
  field("idle_timeout", config.idle_timeout);
  field("cache", config.cache);
  field("learn_seconds", config.learn_seconds);
  field("build_timeout", config.build_timeout);
  field("on_demand", config.on_demand);
  field("log_level", config.log_level);
  field("allow", config.allow);
  field("seccomp", config.seccomp);
  field("cgroup", config.cgroup);
  field("max_connections", config.max_connections);
  field("max_apps", config.max_apps);
  field("max_queue", config.max_queue);
  field("max_per_user", config.max_per_user);
  field("android_socket", config.android_socket);
}

namespace {

void check_access_rules(const std::string& path, const Config& config) {
  for (const Grant& grant : config.allow) {
    if (grant.users.empty() && grant.groups.empty())
      throw Error(concat(path, R"(: an entry of "allow" needs "users" or "groups")"));
    if (grant.classes && grant.classes->empty())
      throw Error(concat(path, R"(: "classes" is empty; leave it out to allow any)"));
  }
  for (const auto& [name, profile] : config.seccomp) {
    try {
      if (profile != SeccompFilter{.base = name}) compile_plan({}, {.seccomp_program = compile_seccomp(profile)});
    } catch (const Error& error) {
      throw Error(concat(path, ": seccomp profile \"", printable(name), "\": ", error.what()));
    }
  }
}

}  // namespace

// Unlike a normalized path, this keeps the meaning of "link/..".
std::string resolve(const std::string& folder, const std::string& path) {
  return path.empty() || path == "." ? folder : (std::filesystem::path(folder) / path).native();
}

std::vector<std::string> resolve_entries(const std::string& folder, const std::vector<std::string>& paths) {
  std::vector<std::string> entries;
  for (const std::string& path : paths) {
    for (const std::string& entry : split(path, ':')) entries.push_back(resolve(folder, entry));
  }
  return entries;
}

void default_to_on_demand(Config& config) {
  const bool holds_nothing = config.class_path.empty() && config.profile.empty() && config.preload.empty() &&
                             config.native_libraries.empty() && config.warm_up.empty() && config.start.empty() &&
                             config.restore.empty() && !config.javac && !config.system_server;
  if (!config.on_demand) config.on_demand = holds_nothing && !config.cache.empty();
}

Config read_config_file(const std::string& path) {
  Config config;
  json::read_document(path, read_file(path), config);
  check_access_rules(path, config);
  const std::string folder = std::filesystem::absolute(path).parent_path();
  config.class_path = resolve_entries(folder, config.class_path);
  for (std::string& library : config.native_libraries) library = resolve(folder, library);
  if (config.java_home) config.java_home = resolve(folder, *config.java_home);
  for (std::string* file : {&config.socket, &config.android_socket, &config.cgroup, &config.profile, &config.preload,
                            &config.cache, &config.warm_up_directory, &config.restore}) {
    if (!file->empty()) *file = resolve(folder, *file);
  }
  return config;
}

}  // namespace zygote
