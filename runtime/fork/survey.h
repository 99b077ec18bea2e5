#pragma once

#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

// Throws Error if this C library keeps its thread ids where we cannot find them.
ProcessSurvey survey_process();

}  // namespace zygote
