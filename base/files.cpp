#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

std::optional<std::string> try_read_to_end(int fd) {
  std::string contents;
  std::array<char, 4096> buffer{};
  for (;;) {
    const ssize_t size = TEMP_FAILURE_RETRY(::read(fd, buffer.data(), buffer.size()));
    if (size < 0) return std::nullopt;
    if (size == 0) return contents;
    contents.append(buffer.data(), static_cast<size_t>(size));
  }
}

std::string find_installation_root() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const bool is_private_program = folder.native().ends_with("/lib/zygote");
  return is_private_program ? folder.parent_path().parent_path() : folder.parent_path();
}

}  // namespace

UniqueFd open_file(const std::string& path, int flags, mode_t mode) {
  UniqueFd file(::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) throw_errno(concat("cannot open ", path));
  return file;
}

std::string read_file(const std::string& path) {
  const UniqueFd file = open_file(path, O_RDONLY);
  std::optional<std::string> contents = try_read_to_end(file.get());
  if (!contents) throw_errno(concat("cannot read ", path));
  return *std::move(contents);
}

std::string read_to_end(int fd) {
  std::optional<std::string> contents = try_read_to_end(fd);
  if (!contents) throw_errno("cannot read");
  return *std::move(contents);
}

std::string read_from_start(int fd) {
  check(::lseek(fd, 0, SEEK_SET), "cannot rewind");
  return read_to_end(fd);
}

UniqueFd duplicate(int fd) { return UniqueFd(check(::fcntl(fd, F_DUPFD_CLOEXEC, 0), "cannot copy a descriptor")); }

UniqueFd memory_file(const char* name) {
  return UniqueFd(
      check(::memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), concat("cannot make a file for ", name)));
}

std::optional<std::string> try_read_file(const std::string& path) {
  const UniqueFd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? try_read_to_end(file.get()) : std::nullopt;
}

std::string link_target(int folder, const char* name) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = ::readlinkat(folder, name, target.data(), target.size());
  return size > 0 ? std::string(target.data(), static_cast<size_t>(size)) : "";
}

std::vector<std::string> folder_entries(const std::string& path) {
  const std::unique_ptr<DIR, decltype([](DIR* open) { ::closedir(open); })> folder(::opendir(path.c_str()));
  std::vector<std::string> names;
  while (const dirent* entry = folder ? ::readdir(folder.get()) : nullptr) {
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

std::vector<int> numbered_entries(const std::string& path) {
  std::vector<int> numbers;
  for (const std::string& name : folder_entries(path)) {
    if (const std::optional<int> number = parse_integer<int>(name)) numbers.push_back(*number);
  }
  return numbers;
}

void write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = check(TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size())), "cannot write");
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void make_private_folder(const std::string& path) {
  const std::string parent(parent_folder(path));
  if (::access(parent.c_str(), F_OK) != 0 && errno == ENOENT) make_private_folder(parent);
  if (::mkdir(path.c_str(), 0700) == 0) {
    ::chmod(path.c_str(), 0700);
  } else if (errno != EEXIST) {
    throw_errno(concat("cannot create ", path));
  }
}

void replace_file(const std::string& path, std::string_view contents, mode_t mode) {
  const std::string draft = concat(path, ".", ::getpid(), ".new");
  try {
    write_all(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK, mode).get(), contents);
    check(std::rename(draft.c_str(), path.c_str()), "cannot rename");
  } catch (const SystemError& error) {
    ::unlink(draft.c_str());
    throw SystemError(concat("cannot write ", path), error.code());
  }
}

void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

bool is_within_file_size_limit(size_t size) {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

std::string installed_file(std::string_view relative_path) {
  static const std::string root = find_installation_root();
  return concat(root, root.ends_with('/') ? "" : "/", relative_path);
}

}  // namespace zygote
