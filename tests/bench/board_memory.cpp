#include "tests/bench/board_memory.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "tests/support/proc.h"

namespace zygote::testing {
namespace {

struct MappedFile {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t offset = 0;
  std::string identity;  // its device and inode
  std::string path;
};

std::vector<MappedFile> mapped_files(pid_t pid) {
  std::vector<MappedFile> files;
  std::istringstream lines(try_read_file(concat("/proc/", pid, "/maps")).value_or(""));
  MappedFile file;
  char dash = 0;
  std::string access;
  std::string device;
  std::string inode;
  while (lines >> std::hex >> file.start >> dash >> file.end >> access >> file.offset >> device >> inode &&
         std::getline(lines, file.path)) {
    file.identity = concat(device, ' ', inode);
    file.path = std::string(trim(file.path));
    if (inode != "0") files.push_back(file);
  }
  return files;
}

struct ResidentFile {
  std::string path;
  std::set<uint64_t> pages;  // their numbers within the file
};

uint64_t page_size() { return static_cast<uint64_t>(::getpagesize()); }

// A page that the process has written to is no longer the file's, and the kernel counts it as anonymous.
void add_file_pages(pid_t pid, std::map<std::string, ResidentFile>& files) {
  constexpr uint64_t kPresentAndOfFile = (uint64_t{1} << 63U) | (uint64_t{1} << 61U);
  const UniqueFd page_map(::open(concat("/proc/", pid, "/pagemap").c_str(), O_RDONLY | O_CLOEXEC));
  for (const MappedFile& mapping : mapped_files(pid)) {
    std::vector<uint64_t> entries(static_cast<uint32_t>((mapping.end - mapping.start) / page_size()));
    check(::pread(page_map.get(), entries.data(), entries.size() * sizeof(uint64_t),
                  static_cast<off_t>(mapping.start / page_size() * sizeof(uint64_t))),
          "cannot read a page map");
    ResidentFile& file = files[mapping.identity];
    file.path = mapping.path;
    for (size_t i = 0; i < entries.size(); ++i) {
      if ((entries[i] & kPresentAndOfFile) == kPresentAndOfFile) file.pages.insert(mapping.offset / page_size() + i);
    }
  }
}

// Shared anonymous memory and memfds have no path that leads anywhere.
uint64_t undroppable_bytes(const ResidentFile& file) {
  struct statfs system {};
  struct stat status {};
  if (::statfs(file.path.c_str(), &system) < 0 || ::stat(file.path.c_str(), &status) < 0) {
    return file.pages.size() * page_size();
  }
  return system.f_type == TMPFS_MAGIC ? static_cast<uint64_t>(status.st_blocks) * 512 : 0;
}

uint64_t proc_bytes(pid_t pid, std::string_view file, std::string_view key) {
  return find_number(try_read_file(concat("/proc/", pid, '/', file)).value_or(""), key).value_or(0) * 1024;
}

}  // namespace

GroupMemory memory_of_group(const std::vector<pid_t>& pids) {
  uint64_t undroppable = 0;
  std::map<std::string, ResidentFile> files;
  for (const pid_t pid : pids) {
    undroppable += proc_bytes(pid, "smaps_rollup", "Pss_Anon:") + proc_bytes(pid, "smaps_rollup", "SwapPss:") +
                   proc_bytes(pid, "status", "VmPTE:");
    add_file_pages(pid, files);
  }
  uint64_t pss = undroppable;
  for (const auto& [identity, file] : files) {
    const uint64_t pinned = undroppable_bytes(file);
    undroppable += pinned;
    pss += std::max<uint64_t>(pinned, file.pages.size() * page_size());
  }
  constexpr double kMib = 1024 * 1024;
  return {.undroppable_mib = static_cast<double>(undroppable) / kMib, .pss_mib = static_cast<double>(pss) / kMib};
}

std::vector<pid_t> with_descendants(pid_t ancestor) {
  std::vector<pid_t> family{ancestor};
  for (size_t i = 0; i < family.size(); ++i) {
    const std::vector<pid_t> next = with_children(family[i]);
    family.insert(family.end(), next.begin() + 1, next.end());
  }
  return family;
}

std::set<std::string> files_in_use(const std::vector<pid_t>& pids) {
  std::set<std::string> paths;
  for (const pid_t pid : pids) {
    for (const MappedFile& file : mapped_files(pid)) paths.insert(file.path);
    for (const int fd : numbered_entries(concat("/proc/", pid, "/fd"))) {
      paths.insert(link_target(AT_FDCWD, concat("/proc/", pid, "/fd/", fd).c_str()));
    }
  }
  return paths;
}

}  // namespace zygote::testing
