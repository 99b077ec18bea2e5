#pragma once

// These functions set up the process that init forks for a service. Init has only one thread, so no lock is held at the
// fork, and the new process may allocate memory, throw and log.

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "init/rc/script.h"

namespace zygote::init {

inline constexpr mode_t kServiceUmask = 077;

// Describes what the forked process has been given. The service's descriptors are 0, 1 and 2, followed without a gap by
// its sockets and then its files.
struct Handover {
  int descriptor_count = 0;
  Words environment;  // NAME=VALUE
  // These two descriptors are for reporting to init, and are closed on exec.
  int log = -1;
  int start_notices = -1;
};

// What init has opened for a service before the fork.
struct Provisions {
  std::vector<int> sockets;  // one for each entry of ServiceSpec::sockets
  int output = -1;           // the pipe to the service's log, if its output goes there
  std::string notify_socket;
  int start_notices = -1;
};

// Forks a process, gives it a new session and the service's descriptors, and runs `body` in it. `body` must not return.
// If anything throws in that process, it logs the cause, tells init, and exits with 127.
pid_t fork_service(const ServiceSpec& service, const Provisions& provisions,
                   const std::function<void(const Handover&)>& body);

// Writes the pid to the service's `writepid` files. As on Android, a failure is logged and the service runs anyway.
void write_pid_files(const ServiceSpec& service, pid_t pid, const Handover& handover);

// Asks the kernel to kill this process when `parent` ends. If `parent` has already ended, this process exits now.
void die_with_parent(pid_t parent);

}  // namespace zygote::init
