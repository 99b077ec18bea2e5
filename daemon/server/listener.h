#pragma once

#include <functional>
#include <string>

#include "daemon/base/event_loop.h"
#include "protocol/unique_fd.h"

namespace zygote {

// A listening socket at a path, which it removes when it is destroyed. One that init made there is adopted and left.
class Listener {
 public:
  enum class Reach { kOwner, kEveryone };

  // Creates a missing folder, and replaces a socket that nobody listens on. Throws Error if somebody does, or if the
  // path is something else.
  Listener(EventLoop& loop, std::string path, Reach reach, std::function<void(UniqueFd)> on_connection);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  void set_reach(Reach reach) const;

 private:
  void accept_connections();

  std::string path_;
  std::function<void(UniqueFd)> on_connection_;
  UniqueFd lock_;  // empty if the socket is init's
  UniqueFd socket_;
  Watch watch_;
  Timer pause_;
};

}  // namespace zygote
