#include "runtime/fork/frozen/snapshot.h"

#include <fcntl.h>
#include <linux/membarrier.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "base/signal_mask.h"
#include "base/unique_fd.h"
#include "protocol/image/snapshot_offer.h"
#include "runtime/fork/frozen/parking.h"

namespace zygote {
namespace {

// This is the kernel's struct sigaction. glibc's sigaction() would refuse the signals that glibc itself handles.
struct SignalAction {
  sighandler_t handler = SIG_DFL;
  std::array<uint64_t, 3> rest{};
};

struct BarrierKind {
  int use;
  int registration;
};

constexpr std::array kBarrierKinds{
    BarrierKind{MEMBARRIER_CMD_PRIVATE_EXPEDITED, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED},
    BarrierKind{MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE}};

// What a fork inherits from its parent, but a new process does not find in the image's memory.
struct KernelProcessState {
  std::array<SignalAction, NSIG> signal_actions;
  std::array<bool, kBarrierKinds.size()> may_use_barrier{};
  KernelThreadState first_thread;
};

KernelProcessState saved_state;
ucontext_t saved_context;
const Handover* volatile handover_of_loader = nullptr;

void change_signal_action(int signal, const SignalAction* action, SignalAction* old) {
  syscall(SYS_rt_sigaction, signal, action, old, NSIG / CHAR_BIT);
}

void save_process_state() {
  for (int signal = 1; SignalAction & action : std::span(saved_state.signal_actions).subspan(1)) {
    change_signal_action(signal++, nullptr, &action);
  }
  for (size_t kind = 0; kind < kBarrierKinds.size(); ++kind) {
    saved_state.may_use_barrier[kind] = syscall(SYS_membarrier, kBarrierKinds[kind].use, 0, 0) == 0;
  }
  saved_state.first_thread = save_kernel_state();
}

void restore_signal_action(int signal, const SignalAction& action) {
  if (action.handler == SIG_DFL) return;
  SignalAction inherited;
  change_signal_action(signal, &action, &inherited);
  if (inherited.handler == SIG_IGN && is_shutdown_signal(signal)) {
    change_signal_action(signal, &inherited, nullptr);
  }
}

void restore_process_state() {
  continue_as_thread(saved_state.first_thread);
  for (int signal = 1; const SignalAction& action : std::span(saved_state.signal_actions).subspan(1)) {
    restore_signal_action(signal++, action);
  }
  for (size_t kind = 0; kind < kBarrierKinds.size(); ++kind) {
    if (saved_state.may_use_barrier[kind]) syscall(SYS_membarrier, kBarrierKinds[kind].registration, 0, 0);
  }
}

// The loader jumps here, on a stack of its own, once the memory and the thread pointer are back.
void enter_from_loader(const Handover* handover) {
  handover_of_loader = handover;
  setcontext(&saved_context);
}

// Returns whether the other end has answered, rather than closed the socket.
bool send_offer_and_wait(int socket) {
  const UniqueFd process_folder(open("/proc/self", O_PATH | O_DIRECTORY));
  const UniqueFd memory(open("/proc/self/mem", O_RDONLY));
  const std::array files{process_folder.get(), memory.get()};

  SnapshotOffer offer{.entry = {.function = reinterpret_cast<uintptr_t>(enter_from_loader),
                                .thread_pointer = reinterpret_cast<uintptr_t>(__builtin_thread_pointer())}};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> buffer{};
  iovec data{&offer, sizeof offer};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = buffer.data(), .msg_controllen = buffer.size()};
  auto* const part = reinterpret_cast<cmsghdr*>(buffer.data());
  *part = {.cmsg_len = CMSG_LEN(sizeof files), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(part), files.data(), sizeof files);
  char byte = 0;
  return sendmsg(socket, &message, MSG_NOSIGNAL) > 0 && TEMP_FAILURE_RETRY(recv(socket, &byte, 1, 0)) == 1;
}

}  // namespace

SnapshotEnd hold_still_for_snapshot(int socket) noexcept {
  save_process_state();
  handover_of_loader = nullptr;
  getcontext(&saved_context);
  if (handover_of_loader == nullptr) return {.was_answered = send_offer_and_wait(socket)};
  restore_process_state();
  return {.handover = handover_of_loader};
}

// The image keeps the descriptors with high numbers. So the three that are used here take over low ones, which the
// template has only reserved.
const Handover& offer_snapshot(int socket) noexcept {
  constexpr int kLowSocket = STDERR_FILENO + 1;
  dup3(socket, kLowSocket, 0);
  for (const int fd : {socket, kLowSocket + 1, kLowSocket + 2}) close(fd);
  const Handover* const handover = hold_still_for_snapshot(kLowSocket).handover;
  if (handover == nullptr) _exit(0);
  return *handover;
}

void take_way_out(const Handover& handover) noexcept {
  for (const SystemCall* call = handover.way_out; call->number != SystemCall::kEndOfList; ++call) {
    const auto [a, b, c, d, e, f] = call->arguments;
    syscall(static_cast<long>(call->number), a, b, c, d, e, f);
  }
  _exit(1);
}

}  // namespace zygote
