#pragma once

// The JSON names of the messages' fields, for base/json/fields.h.

#include <array>
#include <string_view>
#include <utility>

#include "protocol/messages.h"

namespace zygote {

constexpr auto enum_names(LaunchMode /*tag*/) {
  return std::to_array<std::pair<LaunchMode, std::string_view>>({{LaunchMode::kClass, "class"},
                                                                 {LaunchMode::kJar, "jar"},
                                                                 {LaunchMode::kModule, "module"},
                                                                 {LaunchMode::kSource, "source"}});
}

constexpr auto enum_names(ErrorCode /*tag*/) {
  return std::to_array<std::pair<ErrorCode, std::string_view>>({{ErrorCode::kBadRequest, "bad_request"},
                                                                {ErrorCode::kDenied, "denied"},
                                                                {ErrorCode::kLimit, "limit"},
                                                                {ErrorCode::kNotFound, "not_found"},
                                                                {ErrorCode::kUnavailable, "unavailable"},
                                                                {ErrorCode::kSpawnFailed, "spawn_failed"}});
}

constexpr auto enum_names(Outcome /*tag*/) {
  return std::to_array<std::pair<Outcome, std::string_view>>({{Outcome::kExited, "exited"},
                                                              {Outcome::kSignaled, "signaled"},
                                                              {Outcome::kTimeout, "timeout"},
                                                              {Outcome::kOutOfMemory, "out_of_memory"}});
}

constexpr void describe(auto& field, ResourceLimit& limit) {
  field("resource", limit.resource);
  field("soft", limit.soft);
  field("hard", limit.hard);
}

constexpr void describe(auto& field, Specialization& wanted) {
  field("user", wanted.user);
  field("uid", wanted.uid);
  field("gid", wanted.gid);
  field("groups", wanted.groups);
  field("capabilities", wanted.capabilities);
  field("effective_capabilities", wanted.effective_capabilities);
  field("bounding_capabilities", wanted.bounding_capabilities);
  field("ambient_capabilities", wanted.ambient_capabilities);
  field("no_new_privileges", wanted.no_new_privileges);
  field("limits", wanted.limits);
  field("nice", wanted.nice);
  field("scheduler", wanted.scheduler);
  field("io_priority", wanted.io_priority);
  field("cpus", wanted.cpus);
  field("oom_score_adjust", wanted.oom_score_adjust);
  field("seccomp_profile", wanted.seccomp_profile);
  field("new_mount_namespace", wanted.new_mount_namespace);
  field("new_network_namespace", wanted.new_network_namespace);
  field("new_ipc_namespace", wanted.new_ipc_namespace);
  field("empty_folders", wanted.empty_folders);
  field("memory_bytes", wanted.memory_bytes);
  field("cpu_percent", wanted.cpu_percent);
  field("max_tasks", wanted.max_tasks);
}

constexpr void describe(auto& field, Program& program) {
  field("mode", program.mode);
  field("target", program.target);
  field("arguments", program.arguments);
  field("class_path", program.class_path);
  field("properties", program.properties);
  field("shown_class_path", program.shown_class_path);
  field("shown_vm_options", program.shown_vm_options);
  field("shown_command_line", program.shown_command_line);
}

constexpr std::string_view type_name(const SpawnRequest& /*tag*/) { return "spawn"; }
constexpr void describe(auto& field, SpawnRequest& request) {
  field.flatten(request.program);
  field("java", request.java);
  field("environment", request.environment);
  field("descriptors", request.descriptors);
  field("has_directory", request.has_directory);
  field("has_terminal", request.has_terminal);
  field("umask", request.umask);
  field("ignored_signals", request.ignored_signals);
  field("nice_name", request.nice_name);
  field("detach", request.detach);
  field("outlives_daemon", request.outlives_daemon);
  field("timeout_ms", request.timeout_ms);
  field("watch_heap", request.watch_heap);
  field.flatten(request.specialization);
}

constexpr std::string_view type_name(const ProbeRequest& /*tag*/) { return "probe"; }
constexpr void describe(auto& field, ProbeRequest& request) { field("wait", request.wait); }

constexpr std::string_view type_name(const SignalRequest& /*tag*/) { return "signal"; }
constexpr void describe(auto& field, SignalRequest& request) {
  field("signal", request.signal);
  field("group", request.group);
}

constexpr std::string_view type_name(const KillRequest& /*tag*/) { return "kill"; }
constexpr void describe(auto& field, KillRequest& request) {
  field("pid", request.pid);
  field("signal", request.signal);
}

constexpr std::string_view type_name(const ProceedRequest& /*tag*/) { return "proceed"; }
constexpr std::string_view type_name(const StatusRequest& /*tag*/) { return "status"; }
constexpr std::string_view type_name(const PsRequest& /*tag*/) { return "ps"; }
constexpr std::string_view type_name(const EventsRequest& /*tag*/) { return "events"; }
constexpr std::string_view type_name(const ReloadRequest& /*tag*/) { return "reload"; }
constexpr std::string_view type_name(const StopRequest& /*tag*/) { return "stop"; }
constexpr std::string_view type_name(const OkReply& /*tag*/) { return "ok"; }

template <class Message>
requires std::is_empty_v<Message>
constexpr void describe(auto& /*field*/, Message& /*message*/) {}

constexpr std::string_view type_name(const ErrorReply& /*tag*/) { return "error"; }
constexpr void describe(auto& field, ErrorReply& reply) {
  field("code", reply.code);
  field("message", reply.message);
}

constexpr std::string_view type_name(const StartedReply& /*tag*/) { return "started"; }
constexpr void describe(auto& field, StartedReply& reply) { field("pid", reply.pid); }

constexpr std::string_view type_name(const ExitedReply& /*tag*/) { return "exited"; }
constexpr void describe(auto& field, ExitedReply& reply) {
  field("status", reply.status);
  field("signal", reply.signal);
  field("outcome", reply.outcome);
  field("wall_ms", reply.wall_ms);
  field("user_ms", reply.user_ms);
  field("system_ms", reply.system_ms);
  field("peak_memory_kb", reply.peak_memory_kb);
}

constexpr std::string_view type_name(const StatusReply& /*tag*/) { return "status"; }
constexpr void describe(auto& field, StatusReply& reply) {
  field("pid", reply.pid);
  field("state", reply.state);
  field("last_error", reply.last_error);
  field("java_home", reply.java_home);
  field("class_path", reply.class_path);
  field("vm_options", reply.vm_options);
  field("template_pid", reply.template_pid);
  field("template_boots", reply.template_boots);
  field("preloaded_classes", reply.preloaded_classes);
  field("spares", reply.spares);
  field("apps", reply.apps);
  field("hits", reply.hits);
  field("memory_kb", reply.memory_kb);
}

constexpr void describe(auto& field, AppInfo& app) {
  field("pid", app.pid);
  field("uid", app.uid);
  field("name", app.name);
  field("command", app.command);
  field("detached", app.detached);
  field("uptime_ms", app.uptime_ms);
  field("private_kb", app.private_kb);
  field("shared_kb", app.shared_kb);
}

constexpr std::string_view type_name(const PsReply& /*tag*/) { return "ps"; }
constexpr void describe(auto& field, PsReply& reply) { field("apps", reply.apps); }

constexpr std::string_view type_name(const EventReply& /*tag*/) { return "event"; }
constexpr void describe(auto& field, EventReply& event) {
  field("time_ms", event.time_ms);
  field("pid", event.pid);
  field("uid", event.uid);
  field("name", event.name);
  field("end", event.end);
}

}  // namespace zygote
