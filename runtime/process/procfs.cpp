#include "runtime/process/procfs.h"

namespace zygote {

std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base) {
  const std::string_view field = find_field(text, key).value_or("");
  return parse_integer<uint64_t>(field.substr(0, field.find_first_of(" \t")), base);
}

}  // namespace zygote
