#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/event/acceptor.h"
#include "base/event/event_loop.h"
#include "base/event/socket_file.h"
#include "base/unique_fd.h"

namespace zygote {

// Listens on a socket at a path, and removes the socket when it is destroyed. If init made the socket, the listener
// adopts it instead, and leaves it in place. A path that starts with @ is a name in Linux's abstract namespace.
class Listener {
 public:
  // Creates a missing folder, and replaces a socket that nobody listens on. Throws Error if somebody does, or if the
  // path is something else.
  Listener(EventLoop& loop, std::string path, mode_t mode, Acceptor::OnConnection on_connection);

  void set_mode(mode_t mode);

 private:
  struct OwnSocket {
    OwnSocket(const Listener& listener, mode_t file_mode);

    mode_t mode;
    SocketFile file;
    Acceptor acceptor;
  };

  EventLoop& loop_;
  std::string path_;
  Acceptor::OnConnection on_connection_;
  UniqueFd adopted_;
  std::optional<Acceptor> adopted_acceptor_;
  UniqueFd lock_;
  std::unique_ptr<OwnSocket> own_;
  std::unique_ptr<OwnSocket> replaced_;  // has no path any more, but may have a backlog
};

}  // namespace zygote
