#include "daemon/template/template_program.h"

#include <spawn.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {

// Children inherit whatever the template has, so it gets none of the daemon's descriptors or signal settings. A signal
// that the daemon ignores would matter most, because the JVM installs no handler for one that it finds ignored.
pid_t start_template_program(std::span<const std::string> arguments, std::span<const std::string> environment,
                             int control, int output) {
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, control, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  sigset_t signals{};
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

  std::vector words{installed_file("lib/zygote/zygote-template")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  pid_t pid = 0;
  const int error = posix_spawn(&pid, words[0].c_str(), &actions, &attributes, c_strings(words).data(),
                                c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw SystemError(concat("cannot run ", words[0]), error);
  return pid;
}

}  // namespace zygote
