#include "init/system/java_check.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/template/service_order.h"

namespace zygote::init {
namespace {

// Returns what zygote-service finds wrong with the words, or nothing.
std::optional<std::string> fault_of_java_words(Words words) {
  // Init expands properties only when it starts the service, so such an option cannot be judged yet.
  for (std::string& word : words) {
    if (word.starts_with('-') && word.find('$') != std::string::npos) word = "-Dunknown";
  }
  const Words command = ServiceOrder{.task = ServiceOrder::Task::kCheck, .words = std::move(words)}.command();
  const UniqueFd output = memory_file("output");
  const pid_t checker = check(::fork(), "cannot fork");
  if (checker == 0) {
    ::dup2(output.get(), STDERR_FILENO);
    ::execv(command.front().c_str(), c_strings(command).data());
    ::_exit(kClientFailureStatus);
  }
  int status = 0;
  check(TEMP_FAILURE_RETRY(::waitpid(checker, &status, 0)), "cannot wait");
  if (status == 0) return std::nullopt;
  const std::string said = read_from_start(output.get());
  return std::string(find_field(said, "zygote:").value_or(concat("cannot run ", command.front())));
}

}  // namespace

void check_java_commands(Script& script) {
  for (const ServiceSpec& service : script.services) {
    if (!is_java_command(service)) continue;
    if (const std::optional<std::string> fault = fault_of_java_words(service.command)) {
      script.errors.push_back(concat(service.origin, ": service ", service.name, ": ", *fault));
    }
  }
}

}  // namespace zygote::init
