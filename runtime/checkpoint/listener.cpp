#include "runtime/checkpoint/listener.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "runtime/natives/jni/threads.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

// Any user can connect to an abstract socket.
bool may_ask_for_checkpoint(int client) {
  const uid_t user = peer_credentials(client).uid;
  return user == geteuid() || user == 0;
}

// A restored app has a socket that does not listen, so there this thread ends.
void serve_clients(const UniqueFd& listener, Checkpointer& checkpointer) {
  prctl(PR_SET_NAME, "Checkpoint");
  for (;;) {
    pollfd request{.fd = listener.get(), .events = POLLIN};
    poll(&request, 1, -1);
    const UniqueFd client(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!client && errno == EINVAL) return;
    if (!client || !may_ask_for_checkpoint(client.get())) continue;
    const jni::Attachment attachment(TemplateContext::instance().vm.get(), "Checkpoint Listener");
    if (attachment.env() != nullptr) checkpointer.take_for_client(attachment.env(), client.get());
  }
}

}  // namespace

void listen_for_checkpoint_requests(Checkpointer& checkpointer) {
  uint64_t number = 0;
  check(getentropy(&number, sizeof number), "cannot listen for zygotectl checkpoint");
  UniqueFd listener = listen_on_abstract_name(concat('@', kCheckpointSocketPrefix, number), SOCK_NONBLOCK);
  std::thread(serve_clients, std::move(listener), std::ref(checkpointer)).detach();
}

}  // namespace zygote
