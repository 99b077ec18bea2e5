#include "runtime/template/checkpoint_server.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/files.h"
#include "protocol/frame.h"
#include "protocol/image/loader.h"
#include "protocol/image/open_files.h"
#include "protocol/template/child_report.h"
#include "protocol/template/working_set.h"
#include "runtime/child/child_process.h"
#include "runtime/fork/frozen/fork_server.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

// A working set would be of no use here.
Frame await_request_frame(int socket) {
  for (FrameReader reader;;) {
    std::optional<Frame> frame = reader.read(socket);
    if (!frame) _exit(0);
    if (frame->payload != kLoadWorkingSet && frame->payload != kRecordWorkingSet) return *std::move(frame);
  }
}

[[noreturn]] void restore_for_request(int socket, VerifiedImage checkpoint) {
  Frame frame = await_request_frame(socket);
  const SpawnRequest request = decode_child_request(frame.payload).request;
  OwnedDescriptors descriptors = unpack_descriptors(request, std::move(frame.descriptors), RequestSender::kDaemon);
  DaemonLink link{.socket = socket,
                  .has_terminal = request.has_terminal,
                  .awaits_proceed = request.awaits_proceed(),
                  .nice_name = request.nice_name};
  if (descriptors.heap_flag) {
    link.heap_flag =
        move_above_saved_descriptors(*std::exchange(descriptors.heap_flag, std::nullopt), checkpoint.image).release();
  }
  adopt_process_state(request, std::move(descriptors));
  RestoredApp app{.program = request.program, .environment = request.environment, .daemon = link};
  app.program.shown_command_line = command_line_of(request);
  restore_image(std::move(checkpoint), std::move(app), {});
}

[[noreturn]] void become_restored_child(int socket, VerifiedImage checkpoint) {
  send_report(socket, {.stage = ChildReport::Stage::kForked, .pid = getpid()});
  if (setsid() < 0) fail_child(socket, "session", errno);
  receive_and_apply_plan(socket);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  send_report(socket, {.stage = ChildReport::Stage::kSpare});
  try {
    restore_for_request(socket, std::move(checkpoint));
  } catch (const std::exception& error) {
    fail_child(socket, error.what(), 0);
  }
}

}  // namespace

void serve_checkpoint(int control, VerifiedImage checkpoint) {
  check(dup2(open_file("/dev/null", O_RDONLY).get(), STDIN_FILENO), "cannot replace standard input");
  checkpoint.image.file = move_above_saved_descriptors(std::move(checkpoint.image.file), checkpoint.image);
  send_or_exit(control, boot_frame(BootDone{}));
  for (;;) {
    ForkOrder order = receive_order(control);
    if (!order.socket) continue;
    UniqueFd socket = move_above_saved_descriptors(std::move(order.socket), checkpoint.image);
    const long pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
    if (pid < 0) send_report(socket.get(), ChildReport::failure("fork", errno));
    if (pid != 0) continue;
    close(control);
    become_restored_child(socket.release(), std::move(checkpoint));
  }
}

}  // namespace zygote
