#include "daemon/template/exact_supply.h"

#include "base/log/log.h"
#include "base/text.h"

namespace zygote {

ExactSupply::ExactSupply(TemplateHost& host, const TemplateKeeper& warm, Callback changed)
    : host_(host), warm_(warm), changed_(std::move(changed)) {}

void ExactSupply::seek() {
  if (keeper_) return keeper_->check();
  log::info("booting an exact template, for requests that differ from what the warm one has read");
  Config config = warm_.config();
  config.preload.clear();
  config.warm_up.clear();
  const auto failed = [](const std::string& reason) {
    log::write_lines(log::Level::kError, concat("cannot boot an exact template: ", reason));
  };
  keeper_.emplace(host_, std::move(config), TemplateKeeper::Events{.changed = changed_, .failed = failed});
  keeper_->start();
}

std::shared_ptr<Template> ExactSupply::template_for(Moment arrival) const {
  return keeper_ ? keeper_->template_for(arrival) : nullptr;
}

std::optional<std::string> ExactSupply::failure_for(Moment arrival) const {
  if (!keeper_ || !keeper_->has_failed_for(arrival)) return std::nullopt;
  return keeper_->last_error();
}

}  // namespace zygote
