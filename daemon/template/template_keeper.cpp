#include "daemon/template/template_keeper.h"

#include <algorithm>
#include <bit>

#include "base/log/log.h"
#include "base/text.h"
#include "protocol/profile.h"

namespace zygote {

using namespace std::chrono_literals;

TemplateKeeper::TemplateKeeper(TemplateHost& host, Config config, Events events)
    : host_(host),
      config_(std::move(config)),
      events_(std::move(events)),
      boot_deadline_(host.scheduler()),
      retry_timer_(host.scheduler()) {}

TemplateKeeper::~TemplateKeeper() { retire_template(); }

void TemplateKeeper::start() {
  if (!serving_ && !is_booting()) boot(config_, has_restore_failed_ ? Source::kBoot : Source::kImageOrBoot);
}

void TemplateKeeper::check() {
  const auto is_current = [this](const FileStamp& input) { return host_.is_current(input); };
  if (serving_) {
    const std::optional<std::string> changed = serving_->changed_input();
    if (!changed) {
      fresh_as_of_ = next_moment();
      return;
    }
    log::info(concat(*changed, " has changed: replacing the template"));
    const std::shared_ptr<Template> stale = retire_template();
    start();
    events_.changed();
  } else if (!retry_timer_.is_running() || !std::ranges::all_of(inputs_of_failed_boot_, is_current)) {
    start();
  } else if (has_failed()) {
    failed_as_of_ = next_moment();
  }
}

std::shared_ptr<Template> TemplateKeeper::template_for(Moment arrival) const {
  return fresh_as_of_ > arrival ? serving_ : nullptr;
}

// The spare pool still points to the old template. So the caller must hold the result until it has called `changed`.
std::shared_ptr<Template> TemplateKeeper::retire_template() {
  if (serving_) serving_->set_events({.ended = [](const std::string& /*reason*/) {}});
  return std::move(serving_);
}

void TemplateKeeper::reload(Config config, BootResult result) {
  if (boots_ == 0 && config.on_demand.value_or(false)) {
    config_ = std::move(config);
    log::set_level(config_.log_level);
    events_.changed();
    return result(std::nullopt);
  }
  awaiting_reload_.push_back(std::move(result));
  boot(std::move(config), Source::kBoot);
}

void TemplateKeeper::boot(Config config, Source source) {
  retry_timer_.cancel();
  warm_up_check_.reset();
  candidate_.reset();
  inputs_of_resolution_.clear();
  candidate_config_ = std::move(config);
  boot_began_ = host_.scheduler().now();
  boot_moment_ = next_moment();
  ++boots_;
  profile_size_at_boot_ = host_.file_size(candidate_config_->profile);
  const uint32_t timeout = candidate_config_->boot_timeout;
  boot_deadline_.start(std::chrono::seconds(timeout), [this, timeout] {
    reject_candidate(concat("the template did not boot within ", timeout, " seconds (boot_timeout)"));
  });
  Config wanted = *candidate_config_;
  wanted.ignores_image |= source == Source::kBoot;
  resolving_ = host_.resolve(wanted, std::bind_front(&TemplateKeeper::start_candidate, this));
}

void TemplateKeeper::start_candidate(std::future<ResolvedTemplate> resolution) {
  try {
    ResolvedTemplate resolved = resolution.get();
    for (const std::string& entry : resolved.missing_entries) {
      log::warning(concat("the class path has ", entry, ", which does not exist"));
    }
    if (resolved.cache && !resolved.cache->why_unfit.empty()) {
      log::info(concat("the image does not fit: ", resolved.cache->why_unfit));
    }
    if (const VerifiedImage* verified = resolved.image()) {
      profile_size_at_boot_ = verified->image.tables.summary.profile_bytes;
    }
    inputs_of_resolution_ = resolved.inputs;
    // An image is saved only after its warm-up has passed the check.
    if (!resolved.spec.is<WarmTemplate>() || resolved.image() != nullptr) return boot_candidate(std::move(resolved));
    log::info("trying the warm-up in an exact child");
    warm_up_check_ =
        std::make_unique<WarmUpCheck>(host_, resolved.spec, [this, resolved](std::optional<std::string> refusal) {
          if (refusal) return reject_candidate(*refusal);
          boot_candidate(resolved);
        });
  } catch (const std::exception& error) {
    reject_candidate(error.what());
  }
}

void TemplateKeeper::boot_candidate(ResolvedTemplate resolved) {
  try {
    candidate_ =
        host_.boot(std::move(resolved), {.ready = [this] { check_candidate(); },
                                         .ended = [this](const std::string& reason) { reject_candidate(reason); }});
  } catch (const std::exception& error) {
    reject_candidate(error.what());
  }
}

void TemplateKeeper::check_candidate() {
  if (!warm_up_check_) return promote_candidate();
  log::info("comparing a warm child with an exact one");
  warm_up_check_->compare_with(*candidate_, [this](std::optional<std::string> refusal) {
    if (refusal) return reject_candidate(*refusal);
    promote_candidate();
  });
}

void TemplateKeeper::promote_candidate() {
  const std::shared_ptr<Template> old = retire_template();
  serving_ = std::move(candidate_);
  fresh_as_of_ = boot_moment_;
  failed_as_of_ = Moment::kNever;
  serving_->set_events({.ended = [this](const std::string& reason) { replace_dead_template(reason); }});
  serving_since_ = host_.scheduler().now();
  if (old) failures_in_a_row_ = 0;
  config_ = *candidate_config_;
  last_error_.clear();
  inputs_of_failed_boot_.clear();
  log::set_level(config_.log_level);
  const VerifiedImage* const verified = serving_->resolved().image();
  log::info(concat("ready: ", config_.is_stand_in ? "stand-in " : "template ", serving_->pid(), " has ",
                   serving_->preloaded_classes(), " classes preloaded, after ", (serving_since_ - boot_began_) / 1ms,
                   " ms", verified != nullptr ? ", restored from " + verified->image.stamp.path : ""));
  if (serving_->resolved().cache && verified == nullptr) save_template();
  end_boot(std::nullopt);
  learn();  // apps may have been recorded meanwhile
}

void TemplateKeeper::save_template() {
  try {
    saving_ = serving_->save([this](std::future<std::string> outcome) {
      try {
        log::info(outcome.get());
      } catch (const std::exception& error) {
        return report_failed_save(error.what());
      }
      has_restore_failed_ = false;
      events_.saved(std::nullopt);
    });
  } catch (const Error& error) {
    report_failed_save(error.what());
  }
}

void TemplateKeeper::report_failed_save(const std::string& reason) {
  const std::string message = concat("cannot save an image in ", config_.cache, ": ", reason);
  log::warning(message);
  events_.saved(message);
}

void TemplateKeeper::reject_candidate(const std::string& reason) {
  if (candidate_ && candidate_->resolved().image() != nullptr) {
    log::write_lines(log::Level::kWarning, concat("cannot restore the image, so booting instead: ", reason));
    has_restore_failed_ = true;
    return boot(*candidate_config_, Source::kBoot);
  }
  last_error_ = reason;
  inputs_of_failed_boot_ = candidate_ ? candidate_->resolved().inputs : inputs_of_resolution_;
  if (serving_) {
    log::write_lines(log::Level::kError, concat("keeping the old template: ", reason));
  } else {
    failed_as_of_ = boot_moment_;
    retry_later();
    events_.failed(last_error_);
  }
  end_boot(last_error_);
}

void TemplateKeeper::end_boot(const std::optional<std::string>& failure) {
  boot_deadline_.cancel();
  resolving_.reset();
  warm_up_check_.reset();
  candidate_.reset();
  candidate_config_.reset();
  const std::vector<BootResult> waiting = std::exchange(awaiting_reload_, {});
  events_.changed();
  for (const BootResult& result : waiting) result(failure);
}

void TemplateKeeper::replace_dead_template(const std::string& reason) {
  log::write_lines(log::Level::kWarning, concat(reason, ": booting another"));
  last_error_.clear();
  const std::shared_ptr<Template> dead = retire_template();
  // Requests have to wait for the next boot, so we delay it only if templates keep dying as soon as they are ready.
  if (host_.scheduler().now() - serving_since_ > 1s) failures_in_a_row_ = 0;
  retry_later();
  events_.changed();
}

void TemplateKeeper::retry_later() {
  const unsigned doublings = std::min(failures_in_a_row_++, 10U);
  retry_timer_.start(std::min<std::chrono::milliseconds>(100ms * ((1U << doublings) - 1), 60s), [this] { start(); });
}

// Recording slows a run by some milliseconds. So we record only each new main class, and runs 1, 2, 4, 8 and so on.
bool TemplateKeeper::wants_recording(const std::string& target) {
  constexpr size_t kMaxTargets = 16;
  if (!config_.learn) return false;
  const bool is_new = recorded_targets_.size() < kMaxTargets && recorded_targets_.insert(target).second;
  return std::has_single_bit(++runs_) || is_new;
}

void TemplateKeeper::learn() {
  if (!config_.learn || is_booting() || !is_worth_a_boot(profile_size_at_boot_, host_.file_size(config_.profile)))
    return;
  log::info("the profile has grown: building a better template");
  boot(config_, Source::kBoot);
}

}  // namespace zygote
