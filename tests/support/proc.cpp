#include "tests/support/proc.h"

#include <filesystem>

#include "protocol/files.h"
#include "protocol/text.h"

namespace zygote::testing {
namespace {

// The number after the label, or 0 if the process has ended.
int64_t proc_number(const std::string& file, std::string_view label) {
  const std::string text = try_read_file(file).value_or("");
  const size_t at = text.find(label);
  return text.empty() || at == std::string::npos ? 0 : std::stoll(text.substr(at + label.size()));
}

}  // namespace

std::vector<pid_t> with_children(pid_t parent) {
  std::vector<pid_t> family{parent};
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<pid_t> pid = parse_integer<pid_t>(entry.path().filename().native());
    if (pid && proc_number(entry.path() / "status", "\nPPid:") == parent) family.push_back(*pid);
  }
  return family;
}

int64_t memory_kb(pid_t pid) {
  return proc_number(concat("/proc/", pid, "/smaps_rollup"), "\nPss:") +
         proc_number(concat("/proc/", pid, "/status"), "\nVmPTE:");
}

std::chrono::nanoseconds cpu_time(pid_t pid) {
  int64_t total = 0;
  std::error_code ended;
  for (const auto& task : std::filesystem::directory_iterator(concat("/proc/", pid, "/task"), ended)) {
    total += proc_number(task.path() / "schedstat", "");
  }
  return std::chrono::nanoseconds(total);
}

}  // namespace zygote::testing
