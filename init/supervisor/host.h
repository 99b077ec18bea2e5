#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>

#include "base/error.h"
#include "init/rc/property_syntax.h"
#include "init/rc/script.h"

namespace zygote::init {

using TimePoint = std::chrono::steady_clock::time_point;

// Host::launch() throws this if a service's program or console does not exist, so that trying again would not help.
class MissingFile : public SystemError {
 public:
  using SystemError::SystemError;
};

// Everything that the supervisor needs from the operating system. Tests replace it with a fake, whose clock they
// advance themselves.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  [[nodiscard]] virtual TimePoint now() const = 0;
  // Unlike now(), this includes the time during which the machine was suspended.
  [[nodiscard]] virtual std::chrono::nanoseconds since_boot() const = 0;

  // Starts the service's process and returns its pid, without waiting until the program runs. The caller has already
  // expanded the properties in the service's arguments. Throws Error, which may be a MissingFile.
  virtual pid_t launch(const ServiceSpec& service, const PropertyLookup& lookup) = 0;

  // Signals all of a service's processes.
  virtual void signal(const ServiceSpec& service, pid_t pid, int signal) = 0;

  // Removes the service's sockets and its cgroup. They last through restarts, so this is called only once the service
  // has stopped.
  virtual void release(const ServiceSpec& service) = 0;

  // Adds a line of init's own to the service's log, if it has one.
  virtual void note(const ServiceSpec& service, const std::string& event) = 0;

  // Runs a command such as `mkdir` or `write`. Throws Error.
  virtual void run(SystemVerb verb, const Words& arguments) = 0;

  [[nodiscard]] virtual bool exists(const std::string& path) const = 0;
};

}  // namespace zygote::init
