#pragma once

#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

// The template's only loop. For each socket that arrives on `control` it forks a child, which reads its Plan from that
// socket, applies it and thaws, reporting as control/child_report.h says. Requests never pass through here, so no child
// finds an earlier one in its memory.
//
// Returns only in a child, with its socket, once its threads run. `before_release` is called when they have their new
// ids. The template exits when `control` closes.
int serve_forks(int control, const ProcessSurvey& survey, void (*before_release)() noexcept) noexcept;

}  // namespace zygote
