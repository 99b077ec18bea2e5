#include "tests/support/proc.h"

#include "protocol/files.h"
#include "protocol/text.h"
#include "runtime/process/procfs.h"

namespace zygote::testing {
namespace {

// 0 if the process has ended.
int64_t proc_number(pid_t pid, std::string_view file, std::string_view key) {
  return static_cast<int64_t>(
      find_number(try_read_file(concat("/proc/", pid, '/', file)).value_or(""), key).value_or(0));
}

}  // namespace

std::vector<pid_t> with_children(pid_t parent) {
  std::vector<pid_t> family{parent};
  for (const std::string& name : folder_entries("/proc")) {
    const std::optional<pid_t> pid = parse_integer<pid_t>(name);
    if (pid && proc_number(*pid, "status", "PPid:") == parent) family.push_back(*pid);
  }
  return family;
}

int64_t memory_kb(pid_t pid) { return proc_number(pid, "smaps_rollup", "Pss:") + proc_number(pid, "status", "VmPTE:"); }

std::chrono::nanoseconds cpu_time(pid_t pid) {
  std::chrono::nanoseconds total{};
  for (const std::string& task : folder_entries(concat("/proc/", pid, "/task"))) {
    total += std::chrono::nanoseconds(proc_number(pid, concat("task/", task, "/schedstat"), ""));
  }
  return total;
}

}  // namespace zygote::testing
