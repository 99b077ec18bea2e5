#include "cli/service/check.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/files.h"
#include "base/jdk/vm_options.h"
#include "base/text.h"

namespace zygote {
namespace {

// These name the program or one of its files or modules, or are not the JDK's.
constexpr auto kUntriedOptions =
    std::to_array<std::string_view>({"-jar", "-cp", "-classpath", "--class-path*", "-p", "-m", "--module*", "--source*",
                                     "--upgrade-module-path*", "--add-modules*", "--limit-modules*", "--patch-module*",
                                     "-XX:CRaCCheckpointTo=*", "-XX:CRaCRestoreFrom=*", "-XX:+AlwaysPreTouch"});

// An option that cannot be forked could load an agent, open a port or write a file.
bool may_try(const std::string& option) {
  const auto matches = [&](std::string_view pattern) { return matches_pattern(pattern, option); };
  return std::ranges::none_of(kUntriedOptions, matches) && !why_not_forkable(std::span(&option, 1));
}

// Returns what can safely be tried of the options. Of -Xlog, that is the selection, without the file that it may name.
std::vector<std::string> options_to_try(const std::vector<std::string>& options) {
  constexpr std::string_view kLog = "-Xlog:";
  std::vector<std::string> tried;
  for (const std::string& option : options) {
    if (option.starts_with(kLog)) {
      // The second option undoes the first, so that java prints only what is wrong.
      tried.insert(tried.end(), {option.substr(0, option.find(':', kLog.size())), "-Xlog:all=warning"});
    } else if (may_try(option)) {
      tried.push_back(option);
    }
  }
  return tried;
}

std::optional<Jdk> jdk_if_installed() {
  try {
    return find_jdk();
  } catch (const Error&) {
    return std::nullopt;
  }
}

void try_options(const Jdk& jdk, const std::vector<std::string>& options) {
  std::vector<std::string> words = options_to_try(options);
  if (words.empty()) return;
  words.insert(words.begin(), jdk.java());
  words.insert(words.end(), {"--dry-run", "sun.security.tools.keytool.Main"});
  const UniqueFd output = memory_file("output");
  const pid_t java = check(::fork(), "cannot fork");
  if (java == 0) {
    ::dup2(output.get(), STDOUT_FILENO);
    ::dup2(output.get(), STDERR_FILENO);
    ::execve(words[0].c_str(), c_strings(words).data(), c_strings({}).data());
    ::_exit(kClientFailureStatus);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(java, &status, 0));
  if (status == 0) return;
  std::vector<std::string> lines = split(trim(read_from_start(output.get())), '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with("Error: Could not create the Java") || line.starts_with("Error: A fatal exception") ||
           line.starts_with("WARNING: Unknown module");
  });
  throw Error(concat("java says: ", join(lines, " ")));
}

}  // namespace

void check_java_words(const Service& service) {
  const std::vector<std::string>& words = service.order.words;
  const CommandOutline outline = outline_java_command(words);
  const CheckpointOptions crac = find_checkpoint_options(words).value_or(CheckpointOptions());
  if (crac.checkpoint_to == "" || crac.restore_from == "") throw Error("a CRaC option names no folder");
  if (!crac.restore_from && is_informational("java", words)) throw Error("the java command runs no program");
  if (const std::optional<Jdk> jdk = jdk_if_installed()) try_options(*jdk, outline.options);
}

}  // namespace zygote
