#include "runtime/image/file_reads.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "runtime/image/redirect.h"

namespace zygote {
namespace {

// A later value says more about a file than an earlier one.
enum class Use { kLookedAt, kRead, kWritten };

constexpr int kNone = -1;

// The numbers are the positions of a function's arguments.
struct FileFunction {
  const char* name = nullptr;
  Use use = Use::kLookedAt;
  int path = 0;
  int folder = kNone;
  int open_flags = kNone;
};

constexpr auto kFileFunctions = std::to_array<FileFunction>({
    {"open", Use::kRead, 0, kNone, 1},
    {"open64", Use::kRead, 0, kNone, 1},
    {"__open_2", Use::kRead, 0, kNone, 1},
    {"__open64_2", Use::kRead, 0, kNone, 1},
    {"openat", Use::kRead, 1, 0, 2},
    {"openat64", Use::kRead, 1, 0, 2},
    {"fopen", Use::kRead},
    {"fopen64", Use::kRead},
    {"opendir", Use::kRead},
    {"access"},
    {"readlink"},
    {"stat"},
    {"stat64"},
    {"__stat64_time64"},
    {"lstat"},
    {"lstat64"},
    {"__lstat64_time64"},
    {"__xstat64", Use::kLookedAt, 1},
    {"__lxstat64", Use::kLookedAt, 1},
    {"fstatat", Use::kLookedAt, 1, 0},
    {"fstatat64", Use::kLookedAt, 1, 0},
    {"__fstatat64_time64", Use::kLookedAt, 1, 0},
    {"statx", Use::kLookedAt, 1, 0},
});

// Each of those functions takes at most five arguments, which are integers or pointers.
using Arguments = std::array<intptr_t, 5>;
using AnyFunction = intptr_t(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

struct Notes {
  std::array<AnyFunction*, kFileFunctions.size()> originals{};
  std::vector<std::string> libraries;
  std::mutex mutex;
  std::map<std::string, Use> files;
};

// This is never destroyed, because another thread may be in a hook when the process exits.
Notes& notes() {
  static auto* const instance = new Notes;
  return *instance;
}

void note_call(const FileFunction& function, const Arguments& arguments) {
  const auto argument = [&arguments](int position) { return arguments.at(static_cast<size_t>(position)); };
  const auto* const name = reinterpret_cast<const char*>(argument(function.path));
  if (name == nullptr || *name == '\0') return;
  std::string path = name;
  if (!path.starts_with('/')) {
    const int folder = function.folder != kNone ? static_cast<int>(argument(function.folder)) : AT_FDCWD;
    const std::string link = folder == AT_FDCWD ? "/proc/self/cwd" : concat("/proc/self/fd/", folder);
    path = concat(link_target(AT_FDCWD, link.c_str()), '/', name);
  }
  if (path.starts_with("/proc/") || path.starts_with("/sys/") || path.starts_with("/dev/")) return;
  // Nothing of the old contents can be read from a file that is opened only for writing, or is created.
  const int flags = function.open_flags != kNone ? static_cast<int>(argument(function.open_flags)) : O_RDONLY;
  const bool is_output = (flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_EXCL)) != 0;
  const std::scoped_lock lock(notes().mutex);
  Use& use = notes().files[path];
  use = std::max(use, is_output ? Use::kWritten : function.use);
}

template <size_t kIndex>
intptr_t file_hook(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e) {
  note_call(kFileFunctions[kIndex], {a, b, c, d, e});
  return notes().originals[kIndex](a, b, c, d, e);
}

template <size_t... kIndexes>
std::map<void*, void*> hooks_by_original(std::index_sequence<kIndexes...> /*all*/) {
  ((notes().originals[kIndexes] = reinterpret_cast<AnyFunction*>(find_c_function(kFileFunctions[kIndexes].name))), ...);
  return {{reinterpret_cast<void*>(notes().originals[kIndexes]), reinterpret_cast<void*>(file_hook<kIndexes>)}...};
}

const std::map<void*, void*>& file_hooks() {
  static const auto* const hooks = new auto(hooks_by_original(std::make_index_sequence<kFileFunctions.size()>()));
  return *hooks;
}

// SecureRandom lists this folder for entropy, and its names change all the time.
bool is_temporary_folder(const std::string& path, const std::vector<std::string>& vm_options) {
  const std::string option = "-Djava.io.tmpdir=" + path;
  return path == "/tmp" || std::ranges::count(vm_options, option) + std::ranges::count(vm_options, option + '/') > 0;
}

bool is_noted_library(std::string_view library) { return std::ranges::count(notes().libraries, library) > 0; }

}  // namespace

void note_file_reads(const Jdk& jdk, const std::vector<std::string>& native_libraries) {
  const bool is_first_call = notes().libraries.empty();
  notes().libraries = native_libraries;
  for (const char* name : {"/lib/libjava.so", "/lib/libnio.so"}) {
    notes().libraries.push_back(jdk.home + name);
    if (is_first_call &&
        redirect_calls([&](std::string_view library) { return library == jdk.home + name; }, file_hooks()) == 0) {
      throw Error(concat("this JDK cannot be saved as an image: ", jdk.home, name, " opens files in an unknown way"));
    }
  }
  redirect_calls(is_noted_library, file_hooks());
}

std::vector<FileStamp> take_file_reads(const std::vector<std::string>& vm_options) {
  if (notes().libraries.empty()) return {};
  std::map<void*, void*> originals;
  for (const auto& [original, hook] : file_hooks()) originals.emplace(hook, original);
  redirect_calls(is_noted_library, originals);
  const std::scoped_lock lock(notes().mutex);
  std::vector<FileStamp> stamps;
  for (const auto& [path, use] : std::exchange(notes().files, {})) {
    if (use == Use::kWritten) continue;
    const bool needs_listing = use == Use::kRead && !is_temporary_folder(path, vm_options);
    stamps.push_back(needs_listing ? FileStamp::take(path) : FileStamp::take_of_class_path_entry(path));
  }
  return stamps;
}

}  // namespace zygote
