#include "init/system/service_logs.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstdio>
#include <ctime>

#include "base/error.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/text.h"
#include "protocol/init/service_report.h"

namespace zygote::init {
namespace {

std::string log_name(const ServiceSpec& service) { return service.name + ".log"; }

// Returns a time such as 2026-03-01T09:30:00.250Z.
std::string utc_timestamp() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  tm parts{};
  std::array<char, 32> seconds{};
  const size_t size = std::strftime(seconds.data(), seconds.size(), "%FT%T", ::gmtime_r(&now.tv_sec, &parts));
  return concat(std::string_view(seconds.data(), size), '.', concat(1000 + now.tv_nsec / 1'000'000).substr(1), 'Z');
}

// Escapes what could command a terminal: ASCII's control characters, and U+0080 to U+009F in UTF-8. Tabs stay, because
// stack traces have them.
std::string as_plain_text(std::string_view line) {
  std::string text;
  for (size_t i = 0; i < line.size(); ++i) {
    const auto byte = static_cast<unsigned char>(line[i]);
    if (byte == 0xc2 && i + 1 < line.size() && (static_cast<unsigned char>(line[i + 1]) & 0xe0) == 0x80) {
      text += concat("\\xc2\\x", hex_byte(line[++i]));
    } else if ((byte < ' ' && byte != '\t') || byte == 0x7f) {
      text += concat("\\x", hex_byte(line[i]));
    } else {
      text += line[i];
    }
  }
  return text;
}

// A user who could write to the folder could put a file of their own in a log's place.
UniqueFd open_log_folder(const std::string& path) {
  if (::access(path.c_str(), F_OK) < 0) make_private_folder(path);
  UniqueFd folder = open_file(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
  struct stat status {};
  check(::fstat(folder.get(), &status), path);
  if (status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Error(concat("another user could replace the files in ", path, ": choose another --log-dir"));
  }
  return folder;
}

UniqueFd open_log_file(const UniqueFd& folder, const std::string& name) {
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  return UniqueFd(check(::openat(folder.get(), name.c_str(), kFlags, 0600), name));
}

void append_entries(const UniqueFd& folder, const ServiceSpec& service, const Words& entries) {
  const std::string name = log_name(service);
  UniqueFd file = open_log_file(folder, name);
  auto size = static_cast<uint64_t>(check(::lseek(file.get(), 0, SEEK_END), name));
  std::string unwritten;
  for (const std::string& entry : entries) {
    if (size + entry.size() > service.log_bytes / 2) {
      write_all(file.get(), std::exchange(unwritten, {}));
      check(::renameat(folder.get(), name.c_str(), folder.get(), older_log(name).c_str()), name);
      file = open_log_file(folder, name);
      size = 0;
    }
    unwritten += entry;
    size += entry.size();
  }
  write_all(file.get(), unwritten);
}

}  // namespace

std::string ServiceLogs::path_of(const ServiceSpec& service) const {
  return !service.has_log() ? "" : concat(folder_, '/', log_name(service));
}

void ServiceLogs::add(const ServiceSpec& service, std::string_view mark, std::span<const std::string> lines) {
  if (!service.has_log() || lines.empty()) return;
  const std::string prefix = concat(utc_timestamp(), ' ', mark);
  Words entries;
  for (const std::string& line : lines) entries.push_back(concat(prefix, as_plain_text(line), '\n'));
  try {
    append_entries(open_log_folder(folder_), service, entries);
    failing_.erase(service.name);
  } catch (const std::runtime_error& error) {
    if (!failing_.insert(service.name).second) return;
    log::warning(concat("cannot write the log of ", service.name, ": ", error.what()));
  }
}

}  // namespace zygote::init
