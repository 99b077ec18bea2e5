#include "cli/zygotectl/checkpoint_command.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/zjava/checkpoints.h"

namespace zygote {
void request_checkpoint(const ClientOptions& /*options*/, const std::vector<std::string>& operands) {
  const std::optional<pid_t> app = parse_integer<pid_t>(operands.front());
  if (!app || *app <= 0) throw Error(concat('"', operands.front(), "\" is not a pid"));
  const UniqueFd process(static_cast<int>(check(::syscall(SYS_pidfd_open, *app, 0), concat("process ", *app))));
  try {
    if (!ask_for_checkpoint(*app)) return;
  } catch (const CheckpointRefused& refusal) {
    throw ProgramError(refusal.what());
  }
  pollfd end{.fd = process.get(), .events = POLLIN};
  TEMP_FAILURE_RETRY(::poll(&end, 1, -1));
}

}  // namespace zygote
