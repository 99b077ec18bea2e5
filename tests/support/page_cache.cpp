#include "tests/support/page_cache.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace zygote::testing {

bool is_on_disk(const std::string& path) {
  struct statfs status {};
  check(::statfs(path.c_str(), &status), "cannot ask for the file system");
  return status.f_type != TMPFS_MAGIC;
}

size_t cached_bytes(const std::string& path) {
  const auto size = static_cast<size_t>(std::filesystem::file_size(path));
  const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> states((size + page - 1) / page);
  void* const mapping = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE, open_file(path, O_RDONLY).get(), 0);
  check(::mincore(mapping, size, states.data()), "cannot look at the page cache");
  ::munmap(mapping, size);
  return page * static_cast<size_t>(std::ranges::count_if(states, [](unsigned char state) { return state & 1U; }));
}

}  // namespace zygote::testing
