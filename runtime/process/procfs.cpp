#include "runtime/process/procfs.h"

#include "protocol/text.h"

namespace zygote {

std::optional<std::string_view> find_field(std::string_view text, std::string_view key) {
  for (size_t start = text.find(key); start != std::string_view::npos; start = text.find(key, start + 1)) {
    if (start != 0 && text[start - 1] != '\n') continue;
    const std::string_view rest = text.substr(start + key.size());
    return trim(rest.substr(0, rest.find('\n')));
  }
  return std::nullopt;
}

std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base) {
  const std::string_view field = find_field(text, key).value_or("");
  return parse_integer<uint64_t>(field.substr(0, field.find_first_of(" \t")), base);
}

}  // namespace zygote
