#include "runtime/control/class_list.h"

#include <unistd.h>

#include <algorithm>
#include <unordered_set>

#include "protocol/error.h"
#include "protocol/files.h"
#include "protocol/text.h"

namespace zygote {
namespace {

constexpr std::string_view kProfileHeading = "# zygote profile ";
constexpr std::string_view kProfileFormat = "1";
constexpr size_t kMaxProfileClasses = 100'000;

bool is_class_name(std::string_view name) {
  return std::ranges::none_of(name, [](char byte) { return static_cast<unsigned char>(byte) <= ' ' || byte == '/'; });
}

// As Java's readLine() does, which Android reads its list with: at LF, CRLF or CR.
std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string& piece : split(text, '\n')) {
    if (piece.ends_with('\r')) piece.pop_back();
    std::ranges::move(split(piece, '\r'), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace

std::vector<std::string> read_class_list(const std::string& path) {
  std::vector<std::string> classes;
  size_t number = 0;
  for (const std::string& line : split_lines(without_byte_order_mark(read_file(path)))) {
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
    classes.emplace_back(name);
  }
  return classes;
}

void add_to_profile(const std::string& path, std::span<const std::string> classes) {
  std::vector<std::string> all = ::access(path.c_str(), F_OK) == 0 ? read_class_list(path) : std::vector<std::string>();
  std::unordered_set<std::string> known(all.begin(), all.end());
  const size_t old_size = all.size();
  for (const std::string& name : classes) {
    const bool survives_rereading = is_class_name(name) && !name.starts_with('#');
    if (survives_rereading && all.size() < kMaxProfileClasses && known.insert(name).second) all.push_back(name);
  }
  if (all.size() > old_size)
    replace_file(path, concat(kProfileHeading, kProfileFormat, '\n', join(all, "\n"), '\n'), 0644);
}

}  // namespace zygote
