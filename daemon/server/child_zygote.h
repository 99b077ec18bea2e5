#pragma once

#include "daemon/policy/policy.h"
#include "daemon/spawn/admitted_request.h"
#include "daemon/template/template_keeper.h"
#include "protocol/android/command.h"

namespace zygote {

// Makes the request start another daemon, whose template is like ours and has also run the request's class. The child
// executes that daemon after its plan, so the daemon has only the rights that the request could get. Throws Error.
void make_child_zygote(AdmittedRequest& admitted, const android::ChildZygote& wanted, const Rights& rights,
                       const TemplateKeeper& keeper);

}  // namespace zygote
