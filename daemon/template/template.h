#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/event/worker.h"
#include "base/process/plan.h"
#include "daemon/template/child.h"
#include "daemon/template/resolved_template.h"

namespace zygote {

// One template, from its start to its death. Destroying this object kills the template, but not its children.
class Template {
 public:
  // Either callback may destroy the template.
  struct Events {
    Callback ready;
    std::function<void(const std::string& reason)> ended;  // before or after it was ready
  };

  virtual ~Template() = default;

  virtual void set_events(Events events) = 0;
  // Asks for a child that applies the plan. Throws Error if the template cannot be asked.
  virtual std::unique_ptr<Child> fork(const Plan& plan, Child::Events events) = 0;
  // A template forks one child at a time, and its socket holds only so many requests. If the socket is full, this
  // returns true, and calls back once there is room.
  virtual bool is_backlogged(Callback caught_up) = 0;
  // Saves the template in its cache, which it must have. The result is a line for the log. The template serves
  // meanwhile, and may even be destroyed. Throws Error if the template cannot be asked.
  [[nodiscard]] virtual PendingCall save(OnResult<std::string> then) = 0;
  // The `ended` event follows later.
  virtual void kill() = 0;

  // Names the first file or limit that is no longer as the template found it.
  [[nodiscard]] virtual std::optional<std::string> changed_input() const = 0;
  [[nodiscard]] virtual const ResolvedTemplate& resolved() const = 0;
  [[nodiscard]] virtual pid_t pid() const = 0;
  [[nodiscard]] virtual uint64_t preloaded_classes() const = 0;
};

}  // namespace zygote
