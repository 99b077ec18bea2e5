// zygote-service runs a service's java command, or builds its image. The daemon starts it under the service's own
// account and plan, so it has no privilege that the service lacks.

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/files.h"
#include "base/lines.h"
#include "cli/service/check.h"
#include "cli/service/service_checkpoint.h"
#include "cli/service/service_image.h"
#include "cli/zjava/folders.h"

namespace zygote {
namespace {

// The app that executed us was frozen, with all signals blocked. They stay so until the restore has brought back
// its handlers. Its own descriptors are those from kReservedDescriptors on, and Java does not make them close-on-exec.
void drop_remains_of_app() {
  for (const int fd : numbered_entries("/proc/self/fd")) {
    if (fd >= kReservedDescriptors) ::close(fd);
  }
}

bool improve_next_start(const Service& service) {
  if (!uses_checkpoint(service)) return build_own_image(service);
  if (service.order.task == ServiceOrder::Task::kLearn) note_pages_of_checkpoint(service);
  return true;
}

int carry_out(const ServiceOrder& order) {
  using enum ServiceOrder::Task;
  ::fcntl(order.log, F_SETFD, FD_CLOEXEC);
  if (order.task == kResume || order.task == kGiveUp) drop_remains_of_app();
  if (!order.cache.empty()) keep_files_in(order.cache);
  const Service service(order);
  if (order.task == kCheck) {
    check_java_words(service);
    return 0;
  }
  if (order.task == kLearn || order.task == kBuild) return improve_next_start(service) ? 0 : 1;
  if (uses_checkpoint(service)) run_with_checkpoint(service);
  run_from_own_image(service);
}

}  // namespace
}  // namespace zygote

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
    return zygote::carry_out(zygote::ServiceOrder::parse(arguments));
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "zygote: %s\n", zygote::printable_paragraph(error.what()).c_str());
    return zygote::kClientFailureStatus;
  }
}
