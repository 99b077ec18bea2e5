#include "runtime/checkpoint/ignored_signals.h"

namespace zygote {

IgnoredSignals::IgnoredSignals() {
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) actions_[signal] = {};
  }
  stop_ignoring();
}

void IgnoredSignals::ignore() {
  for (auto& [signal, action] : actions_) {
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_DFL || signal == SIGHUP || signal == SIGINT || signal == SIGTERM) {
      (void)std::signal(signal, SIG_IGN);
    }
  }
}

void IgnoredSignals::stop_ignoring() const {
  for (const auto& [signal, action] : actions_) sigaction(signal, &action, nullptr);
}

}  // namespace zygote
