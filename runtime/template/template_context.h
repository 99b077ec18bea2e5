#pragma once

#include <jni.h>
#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/template/boot_messages.h"
#include "runtime/hotspot/startup_tiers.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/hotspot/white_box.h"
#include "runtime/memory/memory_saver.h"
#include "runtime/memory/safepoints.h"
#include "runtime/natives/jni/references.h"
#include "runtime/template/virtual_machine.h"

namespace zygote {

// The state that the template builds up while it boots, and that its children inherit. A process has one JVM, so it has
// one TemplateContext, which lives until the process ends.
struct TemplateContext {
  TemplateContext(int control_socket, TemplateSpec template_spec);
  static TemplateContext& instance();

  void report_progress(std::string message) const;
  // Returns the value of java.class.path for the program.
  [[nodiscard]] std::string class_path_of(const Program& program) const;
  void watch_file(const std::string& path);
  // Accepts the files that a restored template has found in place of those that it read. Their contents are the same.
  void update_stamps(std::span<const FileStamp> stamps);

  // This is the template's socket to the daemon. It is closed in children, and is -1 without a daemon.
  const int control;
  const TemplateSpec spec;
  std::map<std::string, FileStamp> inputs;
  VirtualMachine vm;
  VmStructs structs;
  std::optional<StartupTiers> tiers;
  std::optional<WhiteBox> white_box;
  std::optional<Safepoints> safepoints;
  std::unique_ptr<MemorySaver> memory_saver;  // This may be null.
  std::vector<pid_t> threads_of_new_vm;
  uint64_t preloaded_classes = 0;
  bool must_avoid_full_collection = false;  // It would make apps patch the compiled code.
  std::optional<Warmth> warmth;
  std::string warnings_of_warm_up;  // which the JDK will not repeat in an app, so we do
  jni::GlobalRef<> java;            // zygote.internal.Template

  std::atomic<bool> is_app = false;  // This is false in the template and in a spare.
  // RuntimeMXBean's start time and uptime are taken from these.
  std::chrono::system_clock::time_point start_time = std::chrono::system_clock::now();
  std::chrono::steady_clock::time_point uptime_origin = std::chrono::steady_clock::now();
};

// Returns the bytes that tell the daemon of the event.
std::string boot_frame(const BootEvent& event);

}  // namespace zygote
