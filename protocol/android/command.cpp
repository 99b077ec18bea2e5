#include "protocol/android/command.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/process/settings.h"
#include "base/text.h"

namespace zygote::android {
namespace {

using Kind = Command::Kind;

uint32_t parse_id(std::string_view text) {
  const auto id = parse_integer<int32_t>(text);
  if (!id || *id < 0) throw Error("not a numeric id");
  return static_cast<uint32_t>(*id);
}

// Parses a decimal, hexadecimal or octal number, as Java's Long.decode() does.
uint64_t parse_mask(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const auto mask = is_hexadecimal ? parse_integer<uint64_t>(text.substr(2), 16)
                                   : parse_integer<uint64_t>(text, text.starts_with('0') ? 8 : 10);
  if (!mask) throw Error("not a 64-bit mask");
  return *mask;
}

void set_uid(SpawnRequest& spawn, std::string_view value) { spawn.specialization.uid = parse_id(value); }
void set_gid(SpawnRequest& spawn, std::string_view value) { spawn.specialization.gid = parse_id(value); }
void set_groups(SpawnRequest& spawn, std::string_view value) { spawn.specialization.groups = parse_ids(value); }
void set_nice_name(SpawnRequest& spawn, std::string_view value) { spawn.nice_name = value; }

void set_fallback_name(SpawnRequest& spawn, std::string_view value) {
  if (spawn.nice_name.empty()) spawn.nice_name = value;
}

void add_limit(SpawnRequest& spawn, std::string_view value) {
  const std::vector<std::string> fields = split(value, ',');
  if (fields.size() != 3) throw Error("not RESOURCE,SOFT,HARD");
  spawn.specialization.limits.push_back(parse_limit(fields[0], fields[1], fields[2]));
}

void set_capabilities(SpawnRequest& spawn, std::string_view value) {
  const std::vector<std::string> masks = split(value, ',');
  if (masks.size() > 2) throw Error("not PERMITTED or PERMITTED,EFFECTIVE");
  spawn.specialization.capabilities = parse_mask(masks.front());
  spawn.specialization.effective_capabilities = parse_mask(masks.back());
}

void accept_marker(SpawnRequest& /*spawn*/, std::string_view /*value*/) {}

// This option cannot be ignored, because the caller would get another kind of process than it asked for.
void refuse(SpawnRequest& /*spawn*/, std::string_view /*value*/) { throw Error("not supported"); }

struct SpawnOption {
  std::string_view name;                                     // ends with '=' if it takes a value
  void (*apply)(SpawnRequest&, std::string_view) = nullptr;  // null if it means nothing outside Android
  bool is_once = false;
};

constexpr std::string_view kMarker = "--runtime-args";
constexpr std::string_view kChildZygote = "--start-child-zygote";

constexpr auto kSpawnOptions = std::to_array<SpawnOption>({
    {.name = kMarker, .apply = accept_marker},
    {.name = "--setuid=", .apply = set_uid, .is_once = true},
    {.name = "--setgid=", .apply = set_gid, .is_once = true},
    {.name = "--setgroups=", .apply = set_groups, .is_once = true},
    {.name = "--rlimit=", .apply = add_limit},
    {.name = "--capabilities=", .apply = set_capabilities, .is_once = true},
    {.name = "--nice-name=", .apply = set_nice_name, .is_once = true},
    {.name = "--package-name=", .apply = set_fallback_name, .is_once = true},
    {.name = "--invoke-with", .apply = refuse},
    {.name = kChildZygote, .apply = accept_marker},
    {.name = "--allowlisted-data-info-map="},
    {.name = "--app-data-dir="},
    {.name = "--bind-mount-data-dirs"},
    {.name = "--bind-mount-storage-dirs"},
    {.name = "--bind-mount-sysprop-overrides"},
    {.name = "--disabled-compat-changes=", .is_once = true},
    {.name = "--enabled-compat-changes="},
    {.name = "--instruction-set="},
    {.name = "--is-top-app"},
    {.name = "--mount-external-android-writable"},
    {.name = "--mount-external-default"},
    {.name = "--mount-external-full"},
    {.name = "--mount-external-installer"},
    {.name = "--mount-external-legacy"},
    {.name = "--mount-external-pass-through"},
    {.name = "--mount-external-read"},
    {.name = "--mount-external-write"},
    {.name = "--pkg-data-info-map="},
    {.name = "--runtime-flags="},
    {.name = "--seinfo=", .is_once = true},
    {.name = "--target-sdk-version=", .is_once = true},
    {.name = "--whitelisted-data-info-map="},
});

struct Query {
  std::string_view name;
  Kind kind;
  bool takes_arguments = false;
};

constexpr auto kQueries = std::to_array<Query>({
    {"--query-abi-list", Kind::kQueryAbiList},
    {"--get-pid", Kind::kGetPid},
    {"--preload-default", Kind::kPreloadDefault},
    {"--boot-completed", Kind::kBootCompleted},
    {"--usap-pool-enabled=true", Kind::kEnablePool},
    {"--usap-pool-enabled=false", Kind::kDisablePool},
    {"--hidden-api-log-sampling-rate=", Kind::kAndroidOnly},
    {"--hidden-api-statslog-sampling-rate=", Kind::kAndroidOnly},
    {"--set-api-denylist-exemptions", Kind::kAndroidOnly, true},
    {"--preload-app", Kind::kAndroidOnly, true},
    {"--preload-package", Kind::kAndroidOnly, true},
});

template <class Entry, size_t kSize>
const Entry* find_entry(const std::array<Entry, kSize>& table, std::string_view argument) {
  const auto* found = std::ranges::find_if(table, [&](const Entry& entry) {
    return entry.name.ends_with('=') ? argument.starts_with(entry.name) : argument == entry.name;
  });
  return found == table.end() ? nullptr : found;
}

void apply_option(Command& command, const std::string& argument, std::set<std::string_view>& seen) {
  const SpawnOption* option = find_entry(kSpawnOptions, argument);
  if (option == nullptr) throw Error("unknown option");
  if (!seen.insert(option->name).second && option->is_once) throw Error("given twice");
  if (option->apply == nullptr) {
    command.ignored_options.push_back(argument);
  } else {
    option->apply(command.spawn, std::string_view(argument).substr(option->name.size()));
  }
}

ChildZygote parse_child_zygote(std::span<const std::string> arguments_of_class) {
  ChildZygote child;
  for (const std::string_view argument : arguments_of_class) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--zygote-socket=")) child.socket = value;
    if (argument.starts_with("--uid-range-start=")) child.first_uid = parse_id(value);
    if (argument.starts_with("--uid-range-end=")) child.last_uid = parse_id(value);
  }
  if (child.socket.empty()) throw Error(concat(kChildZygote, " needs --zygote-socket=NAME after the class"));
  return child;
}

Command parse_spawn(std::span<const std::string> arguments) {
  Command command;
  std::set<std::string_view> seen;
  for (; !arguments.empty() && arguments[0].starts_with("--") && arguments[0] != "--";
       arguments = arguments.subspan(1)) {
    try {
      apply_option(command, arguments[0], seen);
    } catch (const Error& error) {
      throw Error(concat(printable(arguments[0]), ": ", error.what()));
    }
  }
  if (!arguments.empty() && arguments[0] == "--") arguments = arguments.subspan(1);
  if (!seen.contains(kMarker)) throw Error(concat("a spawn request needs ", kMarker));
  if (arguments.empty() || arguments[0].empty()) throw Error("the request names no class");
  command.spawn.program = {.target = arguments[0], .arguments = {arguments.begin() + 1, arguments.end()}};
  command.spawn.detach = true;
  if (seen.contains(kChildZygote)) command.child_zygote = parse_child_zygote(command.spawn.program.arguments);
  return command;
}

}  // namespace

Command parse_command(std::span<const std::string> arguments) {
  for (const std::string& argument : arguments) {
    if (argument.find('\0') != std::string::npos) throw Error(concat(printable(argument), ": holds a NUL"));
  }
  const Query* query = arguments.empty() ? nullptr : find_entry(kQueries, arguments[0]);
  if (query == nullptr) return parse_spawn(arguments);
  if (arguments.size() > 1 && !query->takes_arguments)
    throw Error(concat(printable(arguments[0]), " takes no arguments"));
  Command command{.kind = query->kind};
  if (query->kind == Kind::kAndroidOnly) command.ignored_options.push_back(arguments[0]);
  return command;
}

}  // namespace zygote::android
