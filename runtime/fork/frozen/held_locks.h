#pragma once

#include <sys/types.h>

#include <span>

#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

// The first segment with a locked recursive or error-checking mutex, or null. Those record their owner's thread id,
// which a child's revived threads no longer have. The dynamic loader's locks are of that kind.
const ProcessSurvey::DataSegment* find_held_lock(std::span<const ProcessSurvey::DataSegment> segments,
                                                 bool (*is_our_thread)(pid_t)) noexcept;

}  // namespace zygote
