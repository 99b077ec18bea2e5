#include "protocol/class_list.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <unordered_set>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr std::string_view kProfileHeading = "# zygote profile ";
constexpr std::string_view kProfileFormat = "1";
constexpr size_t kMaxProfileClasses = 100'000;
constexpr off_t kMaxListMegabytes = 32;

bool is_class_name(std::string_view name) {
  return std::ranges::none_of(name, [](char byte) { return static_cast<unsigned char>(byte) <= ' ' || byte == '/'; });
}

// Splits at LF, CRLF or CR. Android reads its preload list with Java's readLine(), which does the same.
std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string& piece : split(text, '\n')) {
    if (piece.ends_with('\r')) piece.pop_back();
    std::ranges::move(split(piece, '\r'), std::back_inserter(lines));
  }
  return lines;
}

[[noreturn]] void reject_long_list(const std::string& path) {
  throw Error(concat(path, " is too long: a list may have ", kMaxProfileClasses, " classes in ", kMaxListMegabytes,
                     " MB at most"));
}

// Opening a FIFO would wait for a writer, and a device may have no end.
std::string read_list_file(const std::string& path) {
  const UniqueFd file = open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  struct stat status {};
  check(::fstat(file.get(), &status), concat("cannot examine ", path));
  if (path == "/dev/null") return {};
  if (!S_ISREG(status.st_mode)) throw Error(concat(path, " is not a regular file"));
  if (status.st_size > kMaxListMegabytes << 20U) reject_long_list(path);
  return read_to_end(file.get());
}

std::vector<std::string> parse_class_list(const std::string& path, std::string_view text) {
  std::vector<std::string> classes;
  size_t number = 0;
  for (const std::string& line : split_lines(without_byte_order_mark(text))) {
    const std::string_view name = trim(line);
    ++number;
    if (number == 1 && name.starts_with(kProfileHeading) &&
        trim(name.substr(kProfileHeading.size())) != kProfileFormat) {
      throw Error(concat(path, ":1: this profile's format is from a later release of zygote"));
    }
    if (name.empty() || name.starts_with('#')) continue;
    if (!is_class_name(name)) {
      throw Error(concat(path, ':', number, ": \"", printable(name.substr(0, 200)),
                         "\" is not a class name; write one on each line, such as java.util.Map$Entry"));
    }
    if (classes.size() == kMaxProfileClasses) reject_long_list(path);
    classes.emplace_back(name);
  }
  return classes;
}

}  // namespace

std::vector<std::string> read_class_list(const std::string& path) {
  return parse_class_list(path, read_list_file(path));
}

// After a power cut, the blocks of a new file that had not reached the disk read as zeros.
std::vector<std::string> read_learned_profile(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) return {};
  const std::string text = read_list_file(path);
  const size_t zero = text.find('\0');
  if (zero == 0 || (zero != std::string::npos && text.starts_with(kProfileHeading))) return {};
  return parse_class_list(path, text);
}

void add_to_profile(const std::string& path, std::span<const std::string> classes) {
  std::vector<std::string> all = read_learned_profile(path);
  std::unordered_set<std::string> known(all.begin(), all.end());
  const size_t old_size = all.size();
  for (const std::string& name : classes) {
    const bool survives_rereading = is_class_name(name) && !name.starts_with('#');
    if (survives_rereading && all.size() < kMaxProfileClasses && known.insert(name).second) all.push_back(name);
  }
  if (all.size() == old_size) return;
  const std::string text = concat(kProfileHeading, kProfileFormat, '\n', join(all, "\n"), '\n');
  if (is_within_file_size_limit(text.size())) replace_file(path, text, 0644);
}

}  // namespace zygote
