#pragma once

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <functional>

#include "base/files.h"
#include "base/text.h"

namespace zygote::testing {

// Returns a Command::before_exec that gives the program a monotonic clock of its own, which starts at `time`.
inline std::function<void()> with_clock_at(std::chrono::seconds time) {
  return [time] {
    const std::chrono::nanoseconds offset = time - std::chrono::steady_clock::now().time_since_epoch();
    const auto whole = std::chrono::floor<std::chrono::seconds>(offset);
    if (::unshare(CLONE_NEWTIME) < 0) ::_exit(1);
    write_all(open_file("/proc/self/timens_offsets", O_WRONLY).get(),
              concat("monotonic ", whole.count(), ' ', (offset - whole).count()));
    if (::setns(open_file("/proc/self/ns/time_for_children", O_RDONLY).get(), CLONE_NEWTIME) < 0) ::_exit(1);
  };
}

}  // namespace zygote::testing
