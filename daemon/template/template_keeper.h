#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/config/config.h"
#include "daemon/template/moment.h"
#include "daemon/template/template_host.h"
#include "daemon/template/warm_up_check.h"

namespace zygote {

// Keeps one template fit to serve: boots it, and replaces it when it dies, goes stale, is reloaded or has a better
// profile. In the last two cases the old one serves until the new one is ready. With a cache, it saves each template
// that it has booted, and in the first two cases it restores an image if one fits.
class TemplateKeeper {
 public:
  // The callback gets the reason why a boot failed, or nothing.
  using BootResult = std::function<void(const std::optional<std::string>& failure)>;

  struct Events {
    Callback changed;                                       // serving() or is_booting() has changed
    std::function<void(const std::string& reason)> failed;  // a boot has failed, and no template serves
    BootResult saved = [](const std::optional<std::string>& /*failure*/) {};  // a save in the cache has ended
  };

  TemplateKeeper(TemplateHost& host, Config config, Events events);
  TemplateKeeper(const TemplateKeeper&) = delete;
  TemplateKeeper& operator=(const TemplateKeeper&) = delete;
  ~TemplateKeeper();

  // Boots the first template, unless one is booting or serving.
  void start();

  // Drops the template if it is stale. If there is no template, this boots one, unless the last boot failed a moment
  // ago and its files are unchanged.
  void check();

  // Under java, a program sees its files as they are at some time after the command began. So a request may have the
  // template only if the template began to boot, or passed check(), after the request arrived. Otherwise this returns
  // null. A template that has been replaced lives on until its last holder lets go.
  [[nodiscard]] std::shared_ptr<Template> template_for(Moment arrival) const;
  // Whether a boot has failed on the files as they were after the request arrived.
  [[nodiscard]] bool has_failed_for(Moment arrival) const { return failed_as_of_ > arrival; }

  // Abandons any boot that is under way, and starts another. If the new boot fails, the old configuration stays.
  // A template that is on demand, and has never been needed, is not booted for this either.
  void reload(Config config, BootResult result);

  // Whether an app should add its classes to the profile. When such an app has ended, call learn().
  bool wants_recording(const std::string& target);
  void learn();

  [[nodiscard]] Template* serving() const { return serving_.get(); }
  [[nodiscard]] bool is_booting() const { return candidate_config_.has_value(); }
  // No template serves, and none is on its way.
  [[nodiscard]] bool has_failed() const { return !serving_ && !is_booting() && !last_error_.empty(); }
  [[nodiscard]] const Config& config() const { return config_; }
  // The configuration of a reload that is under way, or else the current one.
  [[nodiscard]] Config latest_config() const { return candidate_config_.value_or(config_); }
  [[nodiscard]] const std::string& last_error() const { return last_error_; }
  [[nodiscard]] uint64_t boots() const { return boots_; }

 private:
  enum class Source { kImageOrBoot, kBoot };

  void boot(Config config, Source source);
  void start_candidate(std::future<ResolvedTemplate> resolution);
  void boot_candidate(ResolvedTemplate resolved);
  void check_candidate();
  void promote_candidate();
  void save_template();
  void report_failed_save(const std::string& reason);
  void reject_candidate(const std::string& reason);
  std::shared_ptr<Template> retire_template();
  void replace_dead_template(const std::string& reason);
  void retry_later();
  void end_boot(const std::optional<std::string>& failure);

  TemplateHost& host_;
  Config config_;
  Events events_;
  std::shared_ptr<Template> serving_;
  Moment fresh_as_of_ = Moment::kNever;
  Scheduler::TimePoint serving_since_;
  PendingCall saving_;
  bool has_restore_failed_ = false;

  std::optional<Config> candidate_config_;
  PendingCall resolving_;
  std::unique_ptr<Template> candidate_;
  std::unique_ptr<WarmUpCheck> warm_up_check_;
  std::vector<FileStamp> inputs_of_resolution_;
  std::vector<BootResult> awaiting_reload_;
  Scheduler::TimePoint boot_began_;
  Moment boot_moment_ = Moment::kNever;
  Timer boot_deadline_;
  uint64_t boots_ = 0;

  std::string last_error_;
  Moment failed_as_of_ = Moment::kNever;
  std::vector<FileStamp> inputs_of_failed_boot_;
  unsigned failures_in_a_row_ = 0;
  Timer retry_timer_;

  uint64_t profile_size_at_boot_ = 0;
  uint64_t runs_ = 0;
  std::set<std::string> recorded_targets_;
};

}  // namespace zygote
