#include "runtime/child/own_executable.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process/procfs.h"
#include "base/text.h"

namespace zygote {
namespace {

struct ForkedVm {
  pid_t pid = 0;
  pid_t parent = 0;
  std::string java;
};

pid_t parent_in_proc(pid_t pid) {
  const std::optional<ProcessStat> stat = ProcessStat::read(concat("/proc/", pid));
  return stat ? static_cast<pid_t>((*stat)[ProcessStat::Field::kParent]) : 0;
}

// Any process can call itself zygote-template and map a file named libjvm.so, and so choose which "java" we run. We
// therefore trust only a process that already has all of our privileges, and could gain nothing by that.
bool has_our_rights(pid_t pid) {
  static const std::string ours = read_file("/proc/self/status");
  const std::string theirs = try_read_file(concat("/proc/", pid, "/status")).value_or("");
  const std::optional<uint64_t> user = find_number(theirs, "Uid:");
  const auto capabilities = [](const std::string& status) { return find_number(status, "CapPrm:", 16).value_or(0); };
  const auto is_no_more_confined = [&](const char* field) {
    return find_number(theirs, field).value_or(0) <= find_number(ours, field).value_or(0);
  };
  return (user == getuid() || user == 0) && (capabilities(ours) & ~capabilities(theirs)) == 0 &&
         std::ranges::all_of(std::array{"NoNewPrivs:", "Seccomp:", "Seccomp_filters:"}, is_no_more_confined);
}

// The app has its caller's environment, so no variable names its JDK, and we must search /proc. Usually the app is one
// of our ancestors. If the app has replaced itself with us through exec, its daemon is an ancestor, and the daemon's
// other children have the same JDK. If the app has ended, we take the JDK that all running templates use. If they use
// different ones, we take the one whose java is first on PATH, because zjava chose the app's JDK in that way.
std::string find_java_of_app() {
  std::vector<ForkedVm> all;
  for (const pid_t pid : numbered_entries("/proc")) {
    const std::optional<Jdk> jdk = jdk_of_template(pid);
    if (jdk && has_our_rights(pid)) all.push_back({pid, parent_in_proc(pid), jdk->java()});
  }
  for (pid_t ancestor = getppid(); ancestor > 1; ancestor = parent_in_proc(ancestor)) {
    for (const auto relation : {&ForkedVm::pid, &ForkedVm::parent}) {
      if (const auto found = std::ranges::find(all, ancestor, relation); found != all.end()) return found->java;
    }
  }
  if (!all.empty() && std::ranges::count(all, all.front().java, &ForkedVm::java) == std::ssize(all)) {
    return all.front().java;
  }
  for (const std::string& folder : split(variable("PATH").value_or(""), ':')) {
    std::string java = canonical_path(folder + "/java").value_or("");
    if (std::ranges::count(all, java, &ForkedVm::java) > 0) return java;
  }
  throw Error("cannot tell which JDK's java to run: only zygoted and its apps run this program");
}

}  // namespace

// The kernel adds " (deleted)" to the name of a program that an upgrade has replaced.
bool runs_template_program(pid_t pid) {
  const std::string program = link_target(AT_FDCWD, concat("/proc/", pid, "/exe").c_str());
  return file_name(program).starts_with("zygote-template") || file_name(program).starts_with("zjava");
}

std::optional<Jdk> jdk_of_template(pid_t pid) {
  if (!runs_template_program(pid)) return std::nullopt;
  const std::string mappings = try_read_file(concat("/proc/", pid, "/maps")).value_or("");
  const size_t end = mappings.find("/libjvm.so");
  if (end == std::string::npos) return std::nullopt;
  const size_t start = mappings.find('/', mappings.rfind('\n', end) + 1);
  // This is JAVA_HOME/lib/server.
  const std::string_view vm_folder = std::string_view(mappings).substr(start, end - start);
  return Jdk{.home = std::string(parent_folder(parent_folder(vm_folder)))};
}

bool was_started_as_template() {
  ucred maker{};
  socklen_t size = sizeof maker;
  return getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &maker, &size) == 0 && maker.pid == getppid();
}

void exec_java_of_app(char** arguments) {
  try {
    const std::string java = find_java_of_app();
    execv(java.c_str(), arguments);
    throw_errno(concat("cannot run ", printable(java)));
  } catch (const Error& error) {
    (void)std::fputs(concat("zygote-template: ", error.what(), '\n').c_str(), stderr);
    _exit(1);
  }
}

}  // namespace zygote
