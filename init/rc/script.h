#pragma once

// These types hold the parsed contents of rc files. Account names have not been looked up yet, and ${properties} have
// not been expanded.

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/process/specialization.h"

namespace zygote::init {

using Words = std::vector<std::string>;

inline constexpr std::chrono::seconds kDefaultRestartPeriod{5};
inline constexpr uint64_t kDefaultLogBytes = uint64_t{256} << 10;
inline constexpr uint64_t kLeastLogBytes = uint64_t{64} << 10;

// The commands that change the system rather than the state of services, properties or the action queue.
enum class SystemVerb {
  kChmod,
  kChown,
  kCopy,
  kCopyPerLine,
  kExport,
  kLoadExports,
  kLoglevel,
  kMkdir,
  kReadahead,
  kRm,
  kRmdir,
  kSetrlimit,
  kSymlink,
  kWrite,
};

enum class SupervisorVerb {
  kClassReset,
  kClassRestart,
  kClassStart,
  kClassStop,
  kEnable,
  kExec,
  kExecBackground,
  kExecStart,
  kRestart,
  kSetprop,
  kStart,
  kStop,
  kTrigger,
  kWait,
  kWaitForProp,
};

using Verb = std::variant<SupervisorVerb, SystemVerb>;

struct Command {
  std::string origin;  // "FILE:LINE: KEYWORD"
  Verb verb;
  Words arguments;
  bool operator==(const Command&) const = default;
};

struct Action {
  std::string event;  // empty if only properties trigger the action
  std::map<std::string, std::string> conditions;
  std::vector<Command> commands;
  bool operator==(const Action&) const = default;
};

struct SocketSpec {
  std::string name;
  int type = 0;  // SOCK_STREAM, SOCK_DGRAM or SOCK_SEQPACKET
  bool pass_credentials = false;
  mode_t mode = 0;
  std::string user;  // empty means init's own user
  std::string group;
  bool operator==(const SocketSpec&) const = default;
};

struct FileSpec {
  std::string path;
  int access = 0;  // O_RDONLY, O_WRONLY or O_RDWR
  bool operator==(const FileSpec&) const = default;
};

// Says how init ends once every service has stopped. `kind` and `target` apply only if init is the machine's first
// process.
struct Ending {
  enum class Kind { kPowerOff, kHalt, kReboot };
  Kind kind = Kind::kPowerOff;
  std::string target;  // the argument that a reboot passes to the boot loader
  bool is_failure = false;
  bool operator==(const Ending&) const = default;
};

struct CriticalSpec {
  std::string window = "4";  // a number of minutes or "off", after its ${properties} are expanded
  std::string target = "bootloader";
  bool operator==(const CriticalSpec&) const = default;
};

struct MemorySpec {
  std::optional<uint64_t> limit_bytes;
  std::optional<uint32_t> limit_percent;
  std::string limit_property;
  std::optional<uint64_t> soft_limit_bytes;
  std::optional<uint32_t> swappiness;
  bool operator==(const MemorySpec&) const = default;
};

// Says how init learns that a service is ready for its clients.
struct ReadySpec {
  enum class Sign { kNotify, kOutput, kPort };
  Sign sign = Sign::kNotify;
  std::string argument;  // the text or the port's number, once its ${properties} are expanded
  bool operator==(const ReadySpec&) const = default;
};

struct ServiceSpec {
  std::string origin;  // "FILE:LINE"
  std::string name;
  // The first word is the program, or the main class if `zygote` is set. The other words are its arguments.
  Words command;
  // This is set if the definition has an error. Such a service never starts, because the bad line may have been the one
  // that drops a privilege.
  bool defective = false;
  bool overrides = false;

  Words classes{"default"};
  bool disabled = false;
  bool oneshot = false;
  bool gentle_kill = false;
  bool stops_last = false;
  std::chrono::seconds restart_period = kDefaultRestartPeriod;
  std::optional<std::chrono::seconds> timeout;
  std::optional<std::chrono::seconds> stop_timeout;  // from SIGTERM to SIGKILL
  std::optional<ReadySpec> ready;
  std::optional<std::chrono::seconds> ready_timeout;
  Words after;  // the services that must be ready before this one starts
  std::optional<CriticalSpec> critical;
  std::optional<Ending> reboot_on_failure;
  std::vector<Command> on_restart;

  std::string user;               // empty means init's own user
  Words groups;                   // the first is the primary group
  Specialization specialization;  // has no uid or gids, which are looked up from `user` and `groups` at each start
  MemorySpec memory;
  bool new_pid_namespace = false;
  std::string network_namespace;
  std::map<std::string, std::string> environment;
  std::vector<SocketSpec> sockets;
  std::vector<FileSpec> files;
  Words pid_files;
  std::optional<std::string> console;  // a terminal's path; an empty string means init's own standard streams
  uint64_t log_bytes = kDefaultLogBytes;
  bool sigstop = false;
  // This is set for a Java service. It is the name of the zygote that forks the app, or the path of that zygote's
  // socket.
  std::optional<std::string> zygote;
  [[nodiscard]] bool has_log() const { return log_bytes != 0 && !console; }
  bool operator==(const ServiceSpec&) const = default;
};

struct Import {
  std::string origin;  // "FILE:LINE"
  std::string path;
  bool operator==(const Import&) const = default;
};

struct Script {
  std::vector<ServiceSpec> services;
  std::vector<Action> actions;
  std::vector<std::string> errors;   // "FILE:LINE: CAUSE"
  std::vector<std::string> skipped;  // "FILE:LINE: skipped KEYWORD: REASON"
  bool operator==(const Script&) const = default;
};

}  // namespace zygote::init
