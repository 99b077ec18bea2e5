#pragma once

// These are the messages between clients and the daemon. docs/protocol.md describes how they are encoded.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/process/specialization.h"

namespace zygote {

inline constexpr int kProtocolVersion = 1;

// In the app, a request's descriptors get numbers below this one. The template keeps all those numbers free.
inline constexpr int kReservedDescriptors = 256;

// An exiting app opens its /dev/tty for a moment, which a client could mistake for a wish to read input. So the app
// first installs a handler for this signal, which the JDK does not use. Any client can see that in /proc/PID/status.
inline constexpr int kExitMarkSignal = 63;

// How `target` names the program. The values are those of the JDK's sun.launcher.LauncherHelper.
enum class LaunchMode { kClass = 1, kJar = 2, kModule = 3, kSource = 4 };

// The part of a `java` command line that differs between the children of one template.
struct Program {
  LaunchMode mode = LaunchMode::kClass;
  std::string target;
  std::vector<std::string> arguments;
  std::vector<std::string> class_path;  // searched after the daemon's own
  std::vector<std::string> properties;  // NAME=VALUE, for names that the JDK does not read
  // These are what the app reports as its java.class.path, its VM options and its /proc/PID/cmdline, so that it looks
  // like a run of `java`. Each has a default that follows from the daemon's configuration.
  std::optional<std::string> shown_class_path;
  std::optional<std::vector<std::string>> shown_vm_options;
  std::vector<std::string> shown_command_line;
  bool operator==(const Program&) const = default;
};

// Starts an app. `descriptors`, `has_directory` and `has_terminal` describe the descriptors that the frame carries.
// RequestDescriptors::pack() fills them in.
struct SpawnRequest {
  Program program;
  std::vector<std::string> java;         // the arguments of a whole java command, instead of `program`
  std::vector<std::string> environment;  // NAME=VALUE
  std::vector<int> descriptors;          // the numbers that they get in the app
  bool has_directory = false;
  bool has_terminal = false;
  std::optional<uint32_t> umask;
  std::vector<int> ignored_signals;
  std::string nice_name;
  bool detach = false;
  bool outlives_daemon = false;  // unlike a detached app, it still ends with its connection while the daemon runs
  std::optional<uint64_t> timeout_ms;
  bool watch_heap = false;  // whether an OutOfMemoryError from main counts as Outcome::kOutOfMemory
  Specialization specialization;
  // Only the daemon can enforce a timeout.
  [[nodiscard]] bool may_outlive_daemon() const { return (detach || outlives_daemon) && !timeout_ms; }
  // Such an app runs none of its program until the caller has sent a ProceedRequest.
  [[nodiscard]] bool awaits_proceed() const { return outlives_daemon && !detach; }
  bool operator==(const SpawnRequest&) const = default;
};

// Asks whether a spawn would be served at once. With `wait`, the answer comes once the template has booted or failed.
struct ProbeRequest {
  bool wait = false;
};

// Signals the app that this connection started, or with `group` its whole process group. It has no reply.
struct SignalRequest {
  int signal = 0;
  bool group = false;
};

// Tells the daemon that the caller has the pid of this connection's app, and can look after it. It has no reply.
struct ProceedRequest {};

struct KillRequest {
  int pid = 0;
  int signal = 0;
};

struct StatusRequest {};
struct PsRequest {};
struct EventsRequest {};
struct ReloadRequest {};
struct StopRequest {};

using Request = std::variant<SpawnRequest, ProbeRequest, SignalRequest, ProceedRequest, KillRequest, StatusRequest,
                             PsRequest, EventsRequest, ReloadRequest, StopRequest>;

enum class ErrorCode { kBadRequest, kDenied, kLimit, kNotFound, kUnavailable, kSpawnFailed };

struct ErrorReply {
  ErrorCode code = ErrorCode::kBadRequest;
  std::string message;
};

struct OkReply {};

struct StartedReply {
  int pid = 0;
};

enum class Outcome { kExited, kSignaled, kTimeout, kOutOfMemory };

// Exactly one of `status` and `signal` is set.
struct ExitedReply {
  std::optional<int> status;
  std::optional<int> signal;
  Outcome outcome = Outcome::kExited;
  uint64_t wall_ms = 0;
  uint64_t user_ms = 0;
  uint64_t system_ms = 0;
  uint64_t peak_memory_kb = 0;
};

struct StatusReply {
  int pid = 0;
  std::string state;  // "booting", "ready" or "failed"
  std::string last_error;
  std::string java_home;
  std::vector<std::string> class_path;
  std::vector<std::string> vm_options;
  int template_pid = 0;
  uint64_t template_boots = 0;
  uint64_t preloaded_classes = 0;
  std::vector<int> spares;
  uint64_t apps = 0;
  uint64_t hits = 0;
  uint64_t memory_kb = 0;  // proportional set size of the daemon, the template and the spares
};

struct AppInfo {
  int pid = 0;
  uint32_t uid = 0;
  std::string name;
  std::vector<std::string> command;
  bool detached = false;
  uint64_t uptime_ms = 0;
  uint64_t private_kb = 0;
  uint64_t shared_kb = 0;
};

struct PsReply {
  std::vector<AppInfo> apps;
};

// An app has started or, if `end` is set, ended.
struct EventReply {
  uint64_t time_ms = 0;  // since 1970
  int pid = 0;
  uint32_t uid = 0;
  std::string name;
  std::optional<ExitedReply> end;
};

using Reply = std::variant<ErrorReply, OkReply, StartedReply, ExitedReply, StatusReply, PsReply, EventReply>;

}  // namespace zygote
