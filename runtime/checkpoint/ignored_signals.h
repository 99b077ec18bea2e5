#pragma once

#include <csignal>
#include <map>

namespace zygote {

// The signals that the app's caller ignores, as nohup does. The JVM installs no handler for a signal that it finds
// ignored, but a restored app has another caller and may need that handler.
class IgnoredSignals {
 public:
  // Gives those signals their default actions. Call this before the JVM is created.
  IgnoredSignals();

  // Ignores them again, as far as java would have.
  void ignore();
  void stop_ignoring() const;

 private:
  std::map<int, struct sigaction> actions_;
};

}  // namespace zygote
