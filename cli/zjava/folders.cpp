#include "cli/zjava/folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ctime>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

// An image that could not be built is tried again after this long. The cause may have been temporary, such as a jar
// that was being written.
constexpr time_t kRefusalSeconds = 600;
constexpr size_t kLongestRefusal = size_t{16} << 10U;

std::optional<std::string> absolute_variable(const char* name) {
  std::optional<std::string> value = variable(name);
  return value && value->starts_with('/') ? value : std::nullopt;
}

std::optional<std::string> folder_given_by_caller;

std::optional<std::string> chosen_folder() {
  if (folder_given_by_caller) return folder_given_by_caller;
  const std::string chosen = variable("ZYGOTE_DIR").value_or("");
  if (chosen.empty()) return std::nullopt;
  if (chosen.starts_with('/')) return chosen;
  const std::optional<std::string> here = canonical_path(".");
  if (!here) throw_errno("cannot resolve ZYGOTE_DIR");
  return concat(*here, '/', chosen);
}

bool is_ours(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

// Such a user could put links there, which would lead our reads and writes elsewhere.
bool is_of_other_user(const std::string& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0 && status.st_uid != ::geteuid() && status.st_uid != 0;
}

std::string run_folder() {
  if (const std::optional<std::string> chosen = chosen_folder()) return *chosen + "/run";
  // After su or sudo, XDG_RUNTIME_DIR may still name another user's folder.
  const std::optional<std::string> runtime = absolute_variable("XDG_RUNTIME_DIR");
  return runtime && is_ours(*runtime) ? *runtime + "/zygote" : concat("/tmp/zygote-", ::geteuid());
}

// After su or sudo, HOME may still be another user's, where we must leave nothing.
bool make_writable_folder(const std::string& path) {
  if (is_ours(path)) return ::access((path + "/.").c_str(), W_OK) == 0;
  std::string existing = path;
  while (::access(existing.c_str(), F_OK) != 0 && existing != "/") existing = std::string(parent_folder(existing));
  if (existing == path || (!chosen_folder() && !is_ours(existing))) return false;
  try {
    make_private_folder(path);
    return true;
  } catch (const SystemError&) {
    return false;
  }
}

std::optional<std::string> folder_under(const char* base_variable, const char* default_in_home, const char* name) {
  const std::optional<std::string> chosen = chosen_folder();
  const std::optional<std::string> base = chosen ? chosen : base_folder(base_variable, default_in_home);
  if (!base || is_of_other_user(*base)) return std::nullopt;
  const std::string folder = chosen ? *chosen : *base + "/zygote";
  return is_of_other_user(folder) ? std::nullopt : std::optional(concat(folder, '/', name));
}

}  // namespace

std::optional<std::string> BuildFolder::recent_refusal() const {
  struct stat status {};
  if (::lstat(refusal_file().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const time_t age = std::time(nullptr) - status.st_mtime;
  if (age > kRefusalSeconds || age < -kRefusalSeconds) return std::nullopt;  // the clock may have been set back
  std::string reason(kLongestRefusal, '\0');
  const ssize_t size = ::read(open_own_file(refusal_file(), O_RDONLY).get(), reason.data(), reason.size());
  reason.resize(static_cast<size_t>(std::max<ssize_t>(size, 0)));
  return reason.empty() ? "its image could not be built, nor the reason be written" : std::string(trim(reason));
}

// On a full disk even the empty file says that the build failed.
void BuildFolder::refuse(std::string_view reason) const {
  const UniqueFd file(::open(refusal_file().c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0600));
  if (!file || !is_within_file_size_limit(reason.size())) return;
  [[maybe_unused]] const ssize_t written = ::write(file.get(), reason.data(), reason.size());
}

Folders::Folders() : run_(run_folder()) {
  struct stat status {};
  if (::lstat(run_.c_str(), &status) != 0) {
    make_private_folder(run_);
    check(::lstat(run_.c_str(), &status), concat("cannot examine ", run_));
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw Error(concat(run_, " must be a folder of this user's with mode 0700"));
  }
}

std::vector<BuildFolder> Folders::all_builds() const {
  std::vector<BuildFolder> folders;
  for (const std::string& name : folder_entries(run_)) {
    if (parse_integer<uint64_t>(name, 16)) folders.push_back(of_build(name));
  }
  return folders;
}

void keep_files_in(std::string folder) { folder_given_by_caller = std::move(folder); }

std::optional<std::string> cache_folder(const char* name) { return folder_under("XDG_CACHE_HOME", ".cache", name); }

std::string writable_cache_folder(const char* name) {
  if (const std::optional<std::string> usual = cache_folder(name); usual && make_writable_folder(*usual)) return *usual;
  std::string instead = concat(Folders().run(), '/', name);
  make_private_folder(instead);
  return instead;
}

std::optional<std::string> writable_data_folder(const char* name) {
  const std::optional<std::string> folder = folder_under("XDG_DATA_HOME", ".local/share", name);
  return folder && make_writable_folder(*folder) ? folder : std::nullopt;
}

std::optional<std::string> base_folder(const char* name, const char* default_in_home) {
  if (std::optional<std::string> folder = absolute_variable(name)) return folder;
  const std::optional<std::string> home = absolute_variable("HOME");
  return home ? std::optional(concat(*home, '/', default_in_home)) : std::nullopt;
}

void remove_unless_regular(const std::string& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) static_cast<void>(std::remove(path.c_str()));
}

UniqueFd open_own_file(const std::string& path, int flags) {
  const ScopedUmask private_mode(077);
  remove_unless_regular(path);
  return open_file(path, flags | O_NONBLOCK | O_NOFOLLOW, 0600);
}

UniqueFd lock_file(const std::string& path, int operation) {
  const ScopedUmask private_mode(077);
  remove_unless_regular(path);
  UniqueFd file(::open(path.c_str(), O_CREAT | O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0600));
  if (file && TEMP_FAILURE_RETRY(::flock(file.get(), operation)) != 0) file.reset();
  // flock() has no way to ask about a lock. This second one has, and it lasts just as long.
  struct flock mark = {.l_type = F_RDLCK};
  if (file && (operation & LOCK_EX) != 0) ::fcntl(file.get(), F_OFD_SETLK, &mark);
  return file;
}

// /proc/locks would not do. In a pid namespace it hides a lock once the process that took it has exited, and a builder
// inherits its lock.
bool is_locked(const std::string& path) {
  const UniqueFd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct flock mark = {.l_type = F_WRLCK};
  return file && ::fcntl(file.get(), F_OFD_GETLK, &mark) == 0 && mark.l_type != F_UNLCK;
}

}  // namespace zygote
