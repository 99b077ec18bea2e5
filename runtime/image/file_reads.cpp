#include "runtime/image/file_reads.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "runtime/image/redirect.h"

namespace zygote {
namespace {

enum class Use { kLookedAt, kRead, kWritten };

struct FileHistory {
  FileStamp first_seen;
  bool was_read_first = false;  // before any write
  bool was_written = false;
  bool was_opened_for_update = false;
  FileStamp last_read;  // or last looked at, if it was never read
  bool was_read_recently = false;
};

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
    {"rename", Use::kWritten, 1},
    {"mkdir", Use::kWritten},
    {"remove", Use::kWritten},
    {"unlink", Use::kWritten},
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
  std::set<std::string, std::less<>> libraries;
  std::mutex mutex;
  std::map<std::string, FileHistory> files;
  std::set<std::string> relative_paths;
  void (*on_open)(int fd, const char* path) = nullptr;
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
  const int folder = function.folder != kNone ? static_cast<int>(argument(function.folder)) : AT_FDCWD;
  if (!path.starts_with('/')) {
    const std::string link = folder == AT_FDCWD ? "/proc/self/cwd" : concat("/proc/self/fd/", folder);
    path = concat(link_target(AT_FDCWD, link.c_str()), '/', name);
  }
  if (path.starts_with("/proc/") || path.starts_with("/sys/") || path.starts_with("/dev/")) return;
  // Nothing of the old contents can be read from a file that is opened only for writing, or is created.
  const int flags = function.open_flags != kNone ? static_cast<int>(argument(function.open_flags)) : O_RDONLY;
  const bool is_output = (flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_EXCL)) != 0;
  const std::scoped_lock lock(notes().mutex);
  const auto [entry, is_new] = notes().files.try_emplace(path);
  FileHistory& file = entry->second;
  if (is_new) file.first_seen = file.last_read = FileStamp{.path = path}.now();
  if (!is_new && (function.use == Use::kRead || !file.was_read_first)) file.last_read = file.last_read.now();
  if (*name != '/' && folder == AT_FDCWD) notes().relative_paths.insert(name);
  file.was_read_recently |= function.use == Use::kRead && !is_output;
  file.was_opened_for_update |= (flags & O_ACCMODE) == O_RDWR;
  file.was_written |= is_output || function.use == Use::kWritten;
  file.was_read_first |= function.use == Use::kRead && !file.was_written;
}

template <size_t kIndex>
intptr_t file_hook(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e) {
  const Arguments arguments{a, b, c, d, e};
  note_call(kFileFunctions[kIndex], arguments);
  const intptr_t result = notes().originals[kIndex](a, b, c, d, e);
  const auto fd = static_cast<int>(result);
  if (kFileFunctions[kIndex].open_flags != kNone && fd >= 0 && notes().on_open != nullptr) {
    notes().on_open(fd, reinterpret_cast<const char*>(arguments[kFileFunctions[kIndex].path]));
  }
  return result;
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

bool is_noted_library(std::string_view library) { return notes().libraries.contains(library); }

// The C library reads these again when they change, and the repairs clear what the JDK has kept of them.
bool is_system_file(std::string_view path) {
  constexpr auto kPatterns = std::to_array<std::string_view>(
      {"/etc/gai.conf", "/etc/group", "/etc/host*", "/etc/localtime", "/etc/machine-id", "/etc/mtab", "/etc/networks",
       "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd", "/etc/resolv.conf", "/etc/services", "/etc/timezone"});
  return std::ranges::any_of(kPatterns, [path](std::string_view pattern) { return matches_pattern(pattern, path); });
}

std::string normal_path(std::string_view path) {
  const std::string normal = (std::filesystem::path(path) / "").lexically_normal();
  return normal.substr(0, std::max<size_t>(normal.size() - 1, 1));
}

}  // namespace

void note_file_reads(const Jdk& jdk, void (*on_open)(int fd, const char* path)) {
  notes().on_open = on_open;
  for (const char* name : {"/lib/libjava.so", "/lib/libnio.so"}) {
    const std::string& path = *notes().libraries.insert(jdk.home + name).first;
    if (redirect_calls([&path](std::string_view library) { return library == path; }, file_hooks()) == 0) {
      throw Error(concat("this JDK cannot be saved as an image: ", path, " opens files in an unknown way"));
    }
  }
}

// The JVM would leave the library's pointers to be filled in at their first use, and would call JNI_OnLoad at once. If
// the library cannot be loaded here, the JVM loads it or says why not.
void note_file_reads_of(const std::string& native_library) {
  if (dlopen(native_library.c_str(), RTLD_NOW) == nullptr) return;
  notes().libraries.insert(native_library);
  redirect_calls(is_noted_library, file_hooks());
}

void stop_noting_file_reads() {
  if (!notes().libraries.empty()) undo_redirection(is_noted_library, file_hooks());
}

std::vector<FileStamp> take_recent_file_reads() {
  const std::scoped_lock lock(notes().mutex);
  std::vector<FileStamp> stamps;
  for (auto& [path, file] : notes().files) {
    if (std::exchange(file.was_read_recently, false)) stamps.push_back(file.last_read);
  }
  return stamps;
}

std::set<std::string> take_relative_paths() {
  const std::scoped_lock lock(notes().mutex);
  return std::exchange(notes().relative_paths, {});
}

std::vector<FileStamp> take_file_reads(const std::vector<std::string>& vm_options) {
  stop_noting_file_reads();
  const std::scoped_lock lock(notes().mutex);
  std::vector<FileStamp> stamps;
  std::error_code ignored;
  for (const auto& [path, file] : std::exchange(notes().files, {})) {
    if (file.was_written && !file.was_read_first) continue;
    const bool needs_listing = file.was_read_first && !is_temporary_folder(path, vm_options);
    const FileStamp now = needs_listing ? FileStamp::take(path) : FileStamp::take_of_class_path_entry(path);
    // If someone else has changed a file meanwhile, its first stamp is out of date, and keeps the image from being
    // saved.
    const bool may_be_own_change = file.was_written || std::filesystem::is_directory(path, ignored);
    stamps.push_back(may_be_own_change ? now : file.first_seen);
  }
  return stamps;
}

std::vector<FileStamp> inputs_of_running_app(const std::vector<std::string>& vm_options) {
  const std::scoped_lock lock(notes().mutex);
  std::set<std::string> outputs;  // the files that the app writes, and their folders
  for (const auto& [path, file] : notes().files) {
    if (file.was_written || file.was_opened_for_update)
      outputs.insert({normal_path(path), normal_path(parent_folder(path))});
  }
  const auto is_output = [&](std::string_view path) {
    return outputs.contains(normal_path(path)) || is_temporary_folder(std::string(path), vm_options);
  };
  std::vector<FileStamp> stamps;
  std::error_code ignored;
  for (const auto& [path, file] : notes().files) {
    if (is_output(path) || is_system_file(path)) continue;
    if (file.last_read.inode == 0) {
      if (!is_output(parent_folder(path)) && file.last_read.is_current()) stamps.push_back(file.last_read);
    } else if (file.was_read_first || !std::filesystem::is_directory(path, ignored)) {
      stamps.push_back(file.last_read);
    } else {
      stamps.push_back(FileStamp::take_of_class_path_entry(path));
    }
  }
  return stamps;
}

}  // namespace zygote
