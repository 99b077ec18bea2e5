#include "base/jdk/machine_limits.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

bool has_item(std::string_view list, std::string_view item) {
  return concat(',', list, ',').find(concat(',', item, ',')) != std::string::npos;
}

bool is_cgroup_folder(const std::string& path) { return ::access((path + "/cgroup.procs").c_str(), F_OK) == 0; }

std::string cgroup_setting(const std::string& folder, const char* name) {
  return std::string(trim(try_read_file(concat(folder, '/', name)).value_or("")));
}

// Cgroup v1 writes "no limit" as the largest multiple of the page size that a long holds. Cgroup v2 writes "max".
bool is_memory_limit(std::string_view setting) {
  constexpr uint64_t kUnlimited = uint64_t{1} << 62U;
  return parse_integer<uint64_t>(setting).value_or(kUnlimited) < kUnlimited;
}

// The cgroups that apply one controller to this process.
struct CgroupChain {
  bool is_version_1 = false;
  // The process's own cgroup comes first, then its ancestors, and the mount point last.
  std::vector<std::string> folders;
};

class OwnCgroups {
 public:
  explicit OwnCgroups(const std::string& root)
      : root_(root), lines_(split(try_read_file(root + "/proc/self/cgroup").value_or(""), '\n')) {}

  // A line of /proc/self/cgroup looks like "4:cpu,cpuacct:/a/b". The line for cgroup v2 names no controller, and
  // applies to every controller that no other line names.
  [[nodiscard]] CgroupChain chain(std::string_view controller) const {
    for (const std::string_view wanted : {controller, std::string_view()}) {
      for (const std::string_view line : lines_) {
        const std::string_view rest = line.substr(line.find(':') + 1);
        const size_t colon = rest.find(':');
        if (colon != std::string_view::npos && has_item(rest.substr(0, colon), wanted)) {
          return {!wanted.empty(), folders_up_from(rest.substr(colon + 1), mount_point(wanted))};
        }
      }
    }
    return {};
  }

 private:
  // Reading /proc/self/mounts takes longer than everything else here together, so the usual mount point is tried first.
  [[nodiscard]] std::string mount_point(std::string_view controller) const {
    std::string usual = concat(root_, "/sys/fs/cgroup", controller.empty() ? "" : "/", controller);
    if (is_cgroup_folder(usual)) return usual;
    for (const std::string& line : split(try_read_file(root_ + "/proc/self/mounts").value_or(""), '\n')) {
      const std::vector<std::string> fields = split(line, ' ');  // the source, mount point, type and options
      if (fields.size() < 4) continue;
      if (controller.empty() ? fields[2] == "cgroup2" : fields[2] == "cgroup" && has_item(fields[3], controller)) {
        return root_ + fields[1];
      }
    }
    return usual;
  }

  // A container may have only its own part of the cgroup tree mounted, while the path in /proc/self/cgroup still starts
  // at the host's root. So leading components are dropped until the path exists under the mount point.
  static std::vector<std::string> folders_up_from(std::string_view path, const std::string& mount) {
    while (path.size() > 1 && !is_cgroup_folder(concat(mount, path))) {
      path.remove_prefix(std::min(path.find('/', 1), path.size()));
    }
    std::vector<std::string> folders;
    for (; path.size() > 1; path = parent_folder(path)) folders.push_back(concat(mount, path));
    folders.push_back(mount);
    return folders;
  }

  std::string root_;
  std::vector<std::string> lines_;
};

// JDK 17 uses the limit of its own cgroup if there is one, and later JDKs use the lowest limit among that cgroup and
// its ancestors. So the text lists the limit at every level. HotSpot keeps reading the limits of the cgroup in which
// it booted, so the text also names that cgroup.
std::string memory_limits(const CgroupChain& chain) {
  std::string text;
  for (size_t level = 0; level < chain.folders.size(); ++level) {
    const std::string limit =
        cgroup_setting(chain.folders[level], chain.is_version_1 ? "memory.limit_in_bytes" : "memory.max");
    if (is_memory_limit(limit)) text += concat(", memory ", limit, " at level ", level, " of ", chain.folders.front());
  }
  // In cgroup v1, memory.stat also gives the limit of ancestors that are not mounted. There are such ancestors if the
  // mount point has no release_agent file, because only the root of the whole hierarchy has one.
  if (chain.is_version_1 && ::access((chain.folders.back() + "/release_agent").c_str(), F_OK) != 0) {
    const std::string statistics = cgroup_setting(chain.folders.back(), "memory.stat");
    text += concat(", memory above ", find_field(statistics, "hierarchical_memory_limit ").value_or(""));
  }
  return text;
}

std::string cpu_limits(const CgroupChain& chain) {
  std::string text;
  for (size_t level = 0; level < chain.folders.size(); ++level) {
    const std::string& folder = chain.folders[level];
    const std::string quota = cgroup_setting(folder, chain.is_version_1 ? "cpu.cfs_quota_us" : "cpu.max");
    if (quota.empty() || quota == "-1" || quota.starts_with("max")) continue;
    text += concat(", CPU at level ", level, " of ", chain.folders.front(), ' ', quota);
    if (chain.is_version_1) text += concat(' ', cgroup_setting(folder, "cpu.cfs_period_us"));
  }
  return text;
}

// The kernel keeps a slightly different amount of memory for itself at each boot, so the result is rounded.
uint64_t physical_mebibytes() {
  constexpr uint64_t kStep = 8;
  const auto bytes = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(::sysconf(_SC_PAGESIZE));
  return (bytes >> 20U) / kStep * kStep;
}

// The affinity mask that the kernel returns leaves out processors that are offline or outside the cpuset.
int usable_processors() {
  std::array<cpu_set_t, 8> mask{};
  return ::sched_getaffinity(0, sizeof mask, mask.data()) == 0 ? CPU_COUNT_S(sizeof mask, mask.data()) : 0;
}

}  // namespace

std::string machine_limits(const std::string& root) {
  const OwnCgroups cgroups(root);
  return concat(physical_mebibytes(), " MiB, ", usable_processors(), " processors",
                memory_limits(cgroups.chain("memory")), cpu_limits(cgroups.chain("cpu")));
}

std::optional<uint64_t> cgroup_task_limit(const std::string& root) {
  std::optional<uint64_t> lowest;
  for (const std::string& folder : OwnCgroups(root).chain("pids").folders) {
    const std::optional<uint64_t> limit = parse_integer<uint64_t>(cgroup_setting(folder, "pids.max"));
    if (limit && (!lowest || *limit < *lowest)) lowest = limit;
  }
  return lowest;
}

uint64_t limit_on_threads() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NPROC, &limit);
  return std::min<uint64_t>(limit.rlim_cur, cgroup_task_limit().value_or(UINT64_MAX));
}

}  // namespace zygote
