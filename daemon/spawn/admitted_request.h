#pragma once

#include <fcntl.h>

#include <functional>
#include <optional>

#include "base/event/scheduler.h"
#include "base/files.h"
#include "base/text.h"
#include "daemon/policy/quota.h"
#include "daemon/template/moment.h"
#include "protocol/messages.h"
#include "protocol/request_descriptors.h"

namespace zygote {

// Records that Spawner::probe() found the template up to date.
struct FreshProbe {
  Moment moment = Moment::kNever;
  Scheduler::TimePoint time;
};

// A spawn request that the policy has allowed.
struct AdmittedRequest {
  SpawnRequest request;
  OwnedDescriptors descriptors;
  std::optional<FreshProbe> probe;  // the last one on the same connection
  uid_t requester = 0;
  bool may_run_any_code = true;
  bool may_use_checkpoint = false;
  bool builds_image = false;
  std::vector<std::string> replacement;  // as in a ChildRequest
  Quota::Charge charge;                  // for the memory that the request holds until the app starts
  // This gets an ErrorReply, or a StartedReply and then, unless the app is detached, an ExitedReply. It is never called
  // during Spawner::spawn().
  std::function<void(const Reply&)> tell_caller;

  // Returns the path of the app's working directory.
  [[nodiscard]] std::string directory() const {
    return descriptors.directory ? link_target(AT_FDCWD, concat("/proc/self/fd/", descriptors.directory->get()).c_str())
                                 : "/";
  }
};

}  // namespace zygote
