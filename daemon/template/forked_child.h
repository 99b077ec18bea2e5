#pragma once

#include <optional>

#include "base/event/event_loop.h"
#include "base/event/reaper.h"
#include "daemon/template/child.h"
#include "protocol/frame.h"
#include "protocol/template/child_report.h"

namespace zygote {

// Follows a real child through the reports on its socket. The kernel makes the daemon its parent, so the reaper sees it
// end.
class ForkedChild final : public Child {
 public:
  // The template has been sent the other end of the socket. `timeouts` times the wait for the fork and for the start.
  ForkedChild(EventLoop& loop, Reaper& reaper, Scheduler& timeouts, UniqueFd socket, Events events);

  void assign(const ChildRequest& request, std::span<const int> descriptors, Events events) override;
  void share_working_set(std::string_view purpose, const UniqueFd& file) override;
  void pause() override;
  [[nodiscard]] bool is_thawed() const override { return stage_ != ChildReport::Stage::kForked; }
  [[nodiscard]] pid_t pid() const override { return process_ ? process_->pid() : 0; }
  void proceed() override;
  void signal(int number) override { process_->signal(number); }
  void signal_group(int number, std::optional<uid_t> as_user) override;
  void end_with_descendants(int number) override;
  void kill_descendants_on_exit() override { process_->kill_tree_on_exit(); }
  void disown() override { process_->disown(); }

 private:
  void read_reports();
  void start();
  void queue(Frame frame);
  void send_queued();
  void on_process_end(const ProcessEnd& end);
  void fail(const ChildFailure& failure);
  void restart_deadline();
  void stop_watching();

  Reaper& reaper_;
  Events events_;
  UniqueFd socket_;
  std::optional<Watch> watch_;
  Timer deadline_;
  FrameWriter writer_;
  std::optional<OwnedProcess> process_;
  std::optional<ProcessEnd> end_;
  Timer late_exit_;
  ChildReport::Stage stage_ = ChildReport::Stage::kForked;
  bool has_reported_ = false;
  bool is_assigned_ = false;
  bool awaits_proceed_ = false;
  bool is_paused_ = false;
  bool has_working_set_ = false;
};

}  // namespace zygote
