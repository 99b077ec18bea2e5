#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/event/scheduler.h"
#include "base/process/wait_status.h"
#include "base/unique_fd.h"
#include "protocol/template/boot_messages.h"

namespace zygote {

// Why a child never began its program.
struct ChildFailure {
  std::string message;
  bool may_retry = false;       // the child died or hung, and none of the program has run
  bool template_hangs = false;  // the template never forked it
};

// A fork of the template, from the request for it to its end. Destroying this object kills the process.
class Child {
 public:
  // Each callback may destroy the child. No event follows `failed` or `exited`.
  struct Events {
    Callback started;
    std::function<void(const ChildFailure&)> failed;
    std::function<void(const ProcessEnd&)> exited;
  };

  virtual ~Child() = default;

  // Gives the child a program to run as soon as it has thawed. The descriptors stay the caller's.
  virtual void assign(const ChildRequest& request, std::span<const int> descriptors, Events events) = 0;
  // Sends kRecordWorkingSet or kLoadWorkingSet with the file, unless the child has had one. Throws Error.
  virtual void share_working_set(std::string_view purpose, const UniqueFd& file) = 0;
  // Stops a spare, because a thawed JVM wakes up several times a second. assign() continues it.
  virtual void pause() = 0;

  [[nodiscard]] virtual bool is_thawed() const = 0;
  // The pid is 0 until the fork has happened.
  [[nodiscard]] virtual pid_t pid() const = 0;

  // The remaining functions are for a child that has started.
  // Lets the child begin its program, if its request awaits_proceed().
  virtual void proceed() = 0;
  virtual void signal(int number) = 0;
  // If `as_user` is set, this signals only those members of the process group that the user could signal.
  virtual void signal_group(int number, std::optional<uid_t> as_user) = 0;
  // Signals the child, and kills its descendants once it has exited.
  virtual void end_with_descendants(int number) = 0;
  virtual void kill_descendants_on_exit() = 0;
  // Lets the process outlive this object.
  virtual void disown() = 0;
};

}  // namespace zygote
