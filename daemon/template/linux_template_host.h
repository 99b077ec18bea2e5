#pragma once

#include "base/event/event_loop.h"
#include "base/event/reaper.h"
#include "base/event/worker.h"
#include "daemon/template/template_host.h"

namespace zygote {

// Runs templates as real processes.
class LinuxTemplateHost final : public TemplateHost {
 public:
  explicit LinuxTemplateHost(EventLoop& loop) : loop_(loop), reaper_(loop), worker_(loop), saver_(loop) {}

  [[nodiscard]] Scheduler& scheduler() override { return loop_; }
  [[nodiscard]] PendingCall resolve(const Config& config, OnResult<ResolvedTemplate> then) override;
  std::unique_ptr<Template> boot(ResolvedTemplate resolved, Template::Events events) override;
  [[nodiscard]] bool is_current(const FileStamp& stamp) const override { return stamp.is_current(); }
  [[nodiscard]] uint64_t file_size(const std::string& path) const override;

  [[nodiscard]] Reaper& reaper() { return reaper_; }
  [[nodiscard]] bool is_sending_signals() const { return reaper_.is_busy(); }

 private:
  EventLoop& loop_;
  Reaper reaper_;
  Worker worker_;
  Worker saver_;  // A boot must not wait for the last template to be saved.
};

}  // namespace zygote
