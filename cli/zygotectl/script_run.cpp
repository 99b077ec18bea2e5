#include "cli/zygotectl/script_run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "cli/zygotectl/client_options.h"
#include "protocol/image/binary.h"

namespace zygote {

ScriptRun run_script(const std::vector<std::string>& words) {
  const UniqueFd output = memory_file("output");
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_adddup2(&actions, output.get(), stream);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const auto start = std::chrono::steady_clock::now();
  pid_t pid = 0;
  const int error =
      ::posix_spawnp(&pid, words.front().c_str(), &actions, &attributes, c_strings(words).data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw SystemError(concat("cannot run ", words.front()), error);
  ScriptRun run;
  TEMP_FAILURE_RETRY(::waitpid(pid, &run.wait_status, 0));
  run.time = std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
  run.output = read_from_start(output.get());
  return run;
}

// Every JVM reads this variable, however the script finds its java. zjava leaves a command with an agent to java.
CapturedCommand capture_java_command(const std::vector<std::string>& words) {
  constexpr const char* kName = "JAVA_TOOL_OPTIONS";
  const ScratchFolder scratch;
  const std::string file = scratch.path() + "/command";
  const std::string agent = concat(" \"-agentpath:", installed_file("lib/zygote/libcapture.so"), '=', file, '"');
  std::vector<std::string> with_agent{"env", "-u", "ZYGOTE_REQUIRE_FORK", concat(kCaptureVariable, "=java"),
                                      concat(kName, '=', variable(kName).value_or(""), agent)};
  with_agent.insert(with_agent.end(), words.begin(), words.end());
  const ScriptRun run = run_script(with_agent);
  const std::optional<std::string> bytes = try_read_file(file);
  if (!bytes) throw ProgramError(concat(words.front(), " ran no Java program\n", trim(run.output)));

  auto command = binary::decode<CapturedCommand>(*bytes);
  for (std::string& entry : command.environment) {
    if (const size_t place = entry.find(agent); place != std::string::npos) entry.erase(place, agent.size());
  }
  std::erase(command.environment, concat(kName, '='));
  command.came_through_zjava = std::erase(command.environment, concat(kCaptureVariable, "=java")) == 0;
  std::erase(command.environment, concat(kCaptureVariable, "=zjava"));
  return command;
}

}  // namespace zygote
