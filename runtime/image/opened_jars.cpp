#include "runtime/image/opened_jars.h"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/files.h"
#include "base/paths.h"
#include "runtime/image/redirect.h"

namespace zygote {
namespace {

struct OpenedJars {
  std::mutex mutex;
  std::vector<std::string> paths;
};

// This is never destroyed, because another thread may be in the hook when the process exits.
OpenedJars& jars() {
  static auto* const instance = new OpenedJars;
  return *instance;
}

int open_and_note(const char* path, int flags, mode_t mode) {
  constexpr size_t kMostJars = 2000;
  if (std::string_view(path).ends_with(".jar")) {
    const std::scoped_lock lock(jars().mutex);
    std::vector<std::string>& paths = jars().paths;
    if (paths.size() < kMostJars && std::ranges::find(paths, path) == paths.end()) paths.emplace_back(path);
  }
  return ::open64(path, flags, mode);
}

}  // namespace

void note_opened_jars(const Jdk& jdk) {
  const auto is_chosen = [&jdk](std::string_view library) {
    return library == jdk.home + "/lib/libjava.so" || library == jdk.home + "/lib/libnio.so";
  };
  auto* const hook = reinterpret_cast<void*>(open_and_note);
  redirect_calls(is_chosen, {{find_c_function("open64"), hook}});
}

std::vector<std::string> opened_jars() {
  const std::scoped_lock lock(jars().mutex);
  std::vector<std::string> paths;
  for (const std::string& given : jars().paths) {
    if (std::optional<std::string> path = canonical_path(given)) paths.push_back(*std::move(path));
  }
  return paths;
}

}  // namespace zygote
