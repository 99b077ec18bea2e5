#pragma once

#include <sys/types.h>

#include <optional>

#include "base/unique_fd.h"

namespace zygote::init {

// Returns an empty descriptor, and sets errno, if that fails.
UniqueFd open_pidfd(pid_t pid);

// A proxy's own hold on its app, with which it can go on after the zygote has ended.
//
// A proxy has init's rights and the zygote may have fewer, so the proxy does not take the zygote's word for the pid. It
// asks the kernel which process sent the reply, and whether the app is a child of that process.
class AppHandle {
 public:
  // Returns whether the kernel and /proc have what a handle needs.
  static bool is_supported();

  // Call the first before sending a request on the socket, and the second before reading the reply. That one waits for
  // the reply and returns the pid of its sender, or 0.
  static void ask_for_sender(int socket);
  static pid_t await_sender(int socket);

  // Returns nothing unless `app` is a child of `zygote` or, which it becomes if the zygote ends, an orphan that init
  // has adopted from a zygote with init's own rights.
  static std::optional<AppHandle> open(pid_t app, pid_t zygote, bool is_zygote_trusted);

  // Signals the app's process group, unless the app has ended.
  void signal(int number) const;
  // The descriptor is readable once the app has ended.
  [[nodiscard]] int get() const { return pidfd_.get(); }

 private:
  AppHandle(pid_t pid, UniqueFd pidfd) : pid_(pid), pidfd_(std::move(pidfd)) {}

  pid_t pid_;
  UniqueFd pidfd_;
};

}  // namespace zygote::init
