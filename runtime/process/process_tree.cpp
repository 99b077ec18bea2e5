#include "runtime/process/process_tree.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "protocol/files.h"
#include "protocol/text.h"

namespace zygote {
namespace {

struct ProcessLinks {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t session = 0;
  std::string start_time;  // tells it from a later process with the same number
};

std::optional<ProcessLinks> read_links(pid_t pid) {
  const std::string stat = try_read_file(concat("/proc/", pid, "/stat")).value_or("");
  // The name, in parentheses, is the process's own choice and may hold anything.
  const std::vector<std::string> fields = split(stat.substr(stat.rfind(')') + 1), ' ');
  constexpr size_t kParent = 2;
  constexpr size_t kSession = 4;
  constexpr size_t kStartTime = 20;
  if (fields.size() <= kStartTime) return std::nullopt;
  return ProcessLinks{pid, parse_integer<pid_t>(fields[kParent]).value_or(0),
                      parse_integer<pid_t>(fields[kSession]).value_or(0), fields[kStartTime]};
}

std::vector<ProcessLinks> list_processes() {
  std::vector<ProcessLinks> processes;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const auto pid = parse_integer<pid_t>(entry->path().filename().native());
    if (auto links = pid ? read_links(*pid) : std::nullopt) processes.push_back(*std::move(links));
  }
  return processes;
}

// The folder's descriptor stays with one process, so a signal never reaches another that took over the number.
void signal_exactly(const ProcessLinks& process, int signal) {
  const UniqueFd handle(::open(concat("/proc/", process.pid).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const auto now = read_links(process.pid);
  if (now && now->start_time == process.start_time) ::syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0);
}

// Returns whether it found any.
bool stop_new_members(pid_t root, std::map<pid_t, ProcessLinks>& members) {
  const auto is_member = [&](pid_t pid) { return pid == root || members.contains(pid); };
  const size_t known = members.size();
  for (const ProcessLinks& process : list_processes()) {
    if (is_member(process.pid) || !(is_member(process.parent) || is_member(process.session))) continue;
    signal_exactly(process, SIGSTOP);
    members.emplace(process.pid, process);
  }
  return members.size() > known;
}

}  // namespace

// Killing a parent first would cut the link to its children, so all are stopped until no new one appears.
void kill_process_tree(pid_t root) noexcept {
  constexpr int kMostScans = 32;  // the tree may fork for ever, and the caller has other work
  ::kill(root, SIGSTOP);
  ::kill(-root, SIGSTOP);
  std::map<pid_t, ProcessLinks> members;
  int scans = 1;
  while (stop_new_members(root, members) && scans < kMostScans) ++scans;
  for (const auto& [pid, process] : members) signal_exactly(process, SIGKILL);
  ::kill(-root, SIGKILL);
  ::kill(root, SIGKILL);
}

}  // namespace zygote
