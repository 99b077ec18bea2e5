#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

namespace zygote::testing {

// The memory of a group of processes, page tables included.
struct GroupMemory {
  // Anonymous memory, and the whole of each mapped file that lives in memory, such as an image on tmpfs.
  double undroppable_mib = 0;
  // The group's proportional set size as it would be if no process outside the group mapped the same files.
  double pss_mib = 0;
};

GroupMemory memory_of_group(const std::vector<pid_t>& pids);

std::vector<pid_t> with_descendants(pid_t ancestor);

// Returns the paths of the files that the processes have mapped or open.
std::set<std::string> files_in_use(const std::vector<pid_t>& pids);

}  // namespace zygote::testing
