#include "daemon/template/template_supply.h"

#include "base/log/log.h"
#include "base/text.h"

namespace zygote {

TemplateSupply::TemplateSupply(TemplateHost& host, TemplateKeeper& keeper, Callback changed)
    : host_(host), keeper_(keeper), changed_(std::move(changed)), stand_in_delay_(host.scheduler()) {}

void TemplateSupply::seek() {
  // An app stays as cold as its template was, so a short wait for a warm one is the better choice.
  constexpr std::chrono::seconds kWaitForWarmth{1};
  keeper_.check();
  if (keeper_.serving() != nullptr) return;
  if (stand_in_) return stand_in_->check();
  if (!could_stand_in_help()) return;
  if (has_waited_long_ || keeper_.has_failed_for(Moment::kNever)) return start_stand_in();
  if (stand_in_delay_.is_running()) return;
  stand_in_delay_.start(kWaitForWarmth, [this] {
    has_waited_long_ = true;
    changed_();
  });
}

// A daemon exits if its first boot fails. One that has a refusal file exits if any boot fails.
bool TemplateSupply::could_stand_in_help() const {
  const Config& config = keeper_.config();
  if (!has_served_ || !config.refusal_file.empty()) return false;
  const bool preload_may_have_failed = !config.preload.empty() && keeper_.has_failed_for(Moment::kNever);
  return !config.profile.empty() || !config.warm_up.empty() || config.javac || preload_may_have_failed;
}

void TemplateSupply::start_stand_in() {
  log::info("requests are waiting: booting a stand-in, with no profile or warm-up");
  Config config = keeper_.config();
  config.is_stand_in = true;
  config.cache.clear();
  config.profile.clear();
  config.warm_up.clear();
  config.learn = config.javac = false;
  const auto failed = [](const std::string& reason) {
    log::write_lines(log::Level::kError, concat("cannot boot a stand-in: ", reason));
  };
  stand_in_.emplace(host_, std::move(config), TemplateKeeper::Events{.changed = changed_, .failed = failed});
  stand_in_->start();
}

std::shared_ptr<Template> TemplateSupply::template_for(Moment arrival) const {
  return stand_in_ ? stand_in_->template_for(arrival) : keeper_.template_for(arrival);
}

std::optional<std::string> TemplateSupply::failure_for(Moment arrival) const {
  const bool has_hope = stand_in_ ? !stand_in_->has_failed_for(arrival) : could_stand_in_help();
  if (has_hope || !keeper_.has_failed_for(arrival)) return std::nullopt;
  return keeper_.last_error();
}

void TemplateSupply::on_template_changed() {
  if (keeper_.serving() == nullptr) return;
  has_served_ = true;
  has_waited_long_ = false;
  stand_in_delay_.cancel();
  stand_in_.reset();
}

}  // namespace zygote
