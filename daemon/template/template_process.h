#pragma once

#include <csignal>
#include <optional>
#include <string>

#include "base/event/event_loop.h"
#include "base/event/reaper.h"
#include "base/scratch_folder.h"
#include "daemon/template/template.h"
#include "protocol/frame.h"

namespace zygote {

// Runs the program zygote-template, and speaks protocol/template/boot_messages.h with it.
class TemplateProcess final : public Template {
 public:
  // Throws Error if the process cannot be started.
  TemplateProcess(EventLoop& loop, Reaper& reaper, Worker& saver, ResolvedTemplate resolved, Events events);

  void set_events(Events events) override { events_ = std::move(events); }
  std::unique_ptr<Child> fork(const Plan& plan, Child::Events events) override;
  bool is_backlogged(Callback caught_up) override;
  [[nodiscard]] PendingCall save(OnResult<std::string> then) override;
  void kill() override { process_->signal(SIGKILL); }
  [[nodiscard]] std::optional<std::string> changed_input() const override;
  [[nodiscard]] const ResolvedTemplate& resolved() const override { return resolved_; }
  [[nodiscard]] pid_t pid() const override { return process_->pid(); }
  [[nodiscard]] uint64_t preloaded_classes() const override { return preloaded_classes_; }

 private:
  Frame order_to_boot();
  Frame order_to_restore(const VerifiedImage& verified);
  void send_order();
  UniqueFd ask_for_fork(char kind, std::string_view first_bytes);
  void read_events();
  void read_output();
  void log_output();
  void finish_boot(BootDone done);
  void end(const ProcessEnd& how);

  EventLoop& loop_;
  Reaper& reaper_;
  Worker& saver_;
  ResolvedTemplate resolved_;
  std::string limits_at_boot_;
  Events events_;
  UniqueFd control_;
  UniqueFd output_;
  std::optional<Watch> control_watch_;
  std::optional<Watch> output_watch_;
  std::optional<ScratchFolder> scratch_;  // the daemon owns it, because a template may be killed while it boots
  std::optional<OwnedProcess> process_;
  FrameReader reader_;
  FrameWriter writer_;
  bool is_ready_ = false;
  std::string failure_;
  std::string unlogged_output_;  // held back during the boot, because it may explain a failure
  uint64_t preloaded_classes_ = 0;
};

}  // namespace zygote
