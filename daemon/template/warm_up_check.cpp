#include "daemon/template/warm_up_check.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/text.h"

namespace zygote {

WarmUpCheck::WarmUpCheck(TemplateHost& host, const TemplateSpec& warm, Verdict verdict)
    : warm_up_(std::get<WarmTemplate>(warm.kind)),
      may_have_side_effects_(warm.trust == Trust::kFull),
      verdict_(std::move(verdict)),
      pause_(host.scheduler()) {
  // The exact template keeps what the command needs in order to run, such as the native libraries.
  TemplateSpec exact = warm;
  exact.kind = ExactTemplate{};
  exact.profile.reset();
  exact.preload.clear();
  exact.may_be_saved = false;
  if (!may_have_side_effects_) exact.vm_options.push_back("-Djava.io.tmpdir=" + scratch_.path());
  exact_ = host.boot({.spec = exact}, {.ready = [this] { run_exact([this] { conclude(std::nullopt); }); },
                                       .ended = [this](const std::string& reason) { conclude(reason); }});
}

void WarmUpCheck::compare_with(Template& warm, Verdict verdict) {
  warm_ = &warm;
  verdict_ = std::move(verdict);
  run_warm();
}

ChildRequest WarmUpCheck::request_for_command() const {
  SpawnRequest request{.program = warm_up_.program(), .environment = warm_up_.environment};
  for (std::string& entry : boot_environment()) request.environment.push_back(std::move(entry));
  return {.request = std::move(request)};
}

void WarmUpCheck::run_exact(Callback then) {
  ChildRequest request = request_for_command();
  if (!may_have_side_effects_) request.trial_folder = scratch_.path();
  run_in(*exact_, std::move(request), [this, then = std::move(then)](RunOutcome outcome) {
    if (const std::optional<std::string> attempt = try_read_file(concat(scratch_.path(), '/', kTrialVerdictFile))) {
      return conclude(concat("the warm-up ", *attempt,
                             "; choose a command that only reads files and prints, since it runs many times"));
    }
    exact_runs_.push_back(std::move(outcome));
    then();
  });
}

void WarmUpCheck::run_warm() {
  run_in(*warm_, request_for_command(), [this](RunOutcome outcome) {
    warm_runs_.push_back(std::move(outcome));
    compare();
  });
}

void WarmUpCheck::run_in(Template& source, ChildRequest request, std::function<void(RunOutcome)> then) {
  const auto exited = [this, then = std::move(then)](const ProcessEnd& end) {
    then({.output = read_from_start(descriptors_.numbered.at(STDOUT_FILENO).get()),
          .errors = read_from_start(descriptors_.numbered.at(STDERR_FILENO).get()),
          .end = end.describe()});
  };
  const Child::Events events{
      .started = [] {}, .failed = [this](const ChildFailure& failure) { conclude(failure.message); }, .exited = exited};
  try {
    descriptors_.numbered[STDOUT_FILENO] = memory_file("output");
    descriptors_.numbered[STDERR_FILENO] = memory_file("errors");
    descriptors_.directory = open_file(warm_up_.directory.empty() ? "." : warm_up_.directory, O_PATH | O_DIRECTORY);
    const std::vector<int> list = descriptors_.pack(request.request);
    child_ = source.fork({}, events);
    child_->assign(request, list, events);
  } catch (const Error& error) {
    conclude(error.what());
  }
}

// More runs show which words vary by themselves. The first pause lets a clock that shows whole seconds move on.
void WarmUpCheck::compare() {
  using namespace std::chrono_literals;
  constexpr size_t kMostRuns = 4;
  const std::string difference = show_difference(exact_runs_, warm_runs_);
  if (difference.empty()) return conclude(std::nullopt);
  if (warm_runs_.size() < kMostRuns) {
    return pause_.start(warm_runs_.size() == 1 ? 1s : 0s, [this] { run_exact([this] { run_warm(); }); });
  }
  conclude(
      concat("the warm-up changes the program's result, so it cannot be used; a profile would be safe", difference));
}

void WarmUpCheck::conclude(std::optional<std::string> refusal) {
  const Verdict verdict = verdict_;
  verdict(std::move(refusal));
}

}  // namespace zygote
