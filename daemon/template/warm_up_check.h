#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/scratch_folder.h"
#include "daemon/template/outcomes.h"
#include "daemon/template/template_host.h"
#include "protocol/request_descriptors.h"

namespace zygote {

// Checks a warm-up in two steps. First it tries the command in a child of a template where none of the application's
// code has run, and in which it cannot have side effects. Once the warm template has booted, it runs the command in a
// child of that too. If the two differ, the warm-up has left state behind that changes the program's result.
class WarmUpCheck {
 public:
  // The callback gets the reason to refuse the warm-up, or nothing. It may destroy the check.
  using Verdict = std::function<void(std::optional<std::string> refusal)>;

  // Begins the first step.
  WarmUpCheck(TemplateHost& host, const TemplateSpec& warm, Verdict verdict);
  void compare_with(Template& warm, Verdict verdict);

 private:
  void run_exact(Callback then);
  void run_warm();
  void run_in(Template& source, ChildRequest request, std::function<void(RunOutcome)> then);
  [[nodiscard]] ChildRequest request_for_command() const;
  void compare();
  void conclude(std::optional<std::string> refusal);

  WarmTemplate warm_up_;
  bool may_have_side_effects_;
  Verdict verdict_;
  ScratchFolder scratch_;
  std::unique_ptr<Template> exact_;
  Template* warm_ = nullptr;
  std::vector<RunOutcome> exact_runs_;
  std::vector<RunOutcome> warm_runs_;
  Timer pause_;
  OwnedDescriptors descriptors_;
  std::unique_ptr<Child> child_;
};

}  // namespace zygote
