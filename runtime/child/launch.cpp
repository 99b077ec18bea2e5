#include "runtime/child/launch.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/frame.h"
#include "protocol/template/boot_messages.h"
#include "protocol/template/child_report.h"
#include "protocol/template/fingerprints.h"
#include "runtime/child/child_process.h"
#include "runtime/child/process_title.h"
#include "runtime/fork/frozen/fork_server.h"

namespace zygote {
namespace {

ChildRequest take_launch_request(int socket) {
  check(dup2(open_file("/dev/null", O_RDONLY).get(), STDIN_FILENO), "cannot replace standard input");
  send_report(socket, {.stage = ChildReport::Stage::kForked, .pid = getpid()});
  receive_and_apply_plan(socket);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::optional<Frame> frame = FrameReader().read(socket);
  if (!frame) _exit(0);
  ChildRequest child = decode_child_request(frame->payload);
  adopt_process_state(child.request,
                      unpack_descriptors(child.request, std::move(frame->descriptors), RequestSender::kDaemon));
  check(access(child.replacement.at(0).c_str(), X_OK), concat("cannot run ", child.replacement.at(0)));
  return child;
}

}  // namespace

void launch_replacement(std::string_view fingerprint_of_daemon) {
  // A Plan is sent as raw bytes, which another build might read differently.
  if (fingerprint_of_daemon != kTemplateFingerprint) {
    fail_child(STDIN_FILENO, "zygote has been upgraded: restart the daemon", 0);
  }
  const int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kReservedDescriptors);
  if (socket < 0) fail_child(STDIN_FILENO, "the limit on open files is too low", 0);
  ChildRequest child;
  try {
    prepare_process_title();
    child = take_launch_request(socket);
  } catch (const std::exception& error) {
    fail_child(socket, error.what(), 0);
  }
  report_start_or_exit(socket, child.request.awaits_proceed());
  const std::string& program = child.replacement.front();
  execve(program.c_str(), c_strings(child.replacement).data(), c_strings(child.request.environment).data());
  const SystemError error("cannot run " + program, errno);
  const bool is_filtered = error.code() == EPERM || error.code() == ENOSYS;
  const char* const hint = is_filtered ? "; a java command needs a seccomp profile that allows execve" : "";
  (void)std::fputs(concat("zygote: ", error.what(), hint, '\n').c_str(), stderr);
  _exit(kClientFailureStatus);
}

}  // namespace zygote
