#include "runtime/process/procfs.h"

#include "protocol/files.h"

namespace zygote {

std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base) {
  const std::string_view field = find_field(text, key).value_or("");
  return parse_integer<uint64_t>(field.substr(0, field.find_first_of(" \t")), base);
}

MemoryUse memory_use(pid_t pid) {
  const std::string totals = try_read_file(concat("/proc/", pid, "/smaps_rollup")).value_or("");
  const auto total = [&totals](std::string_view key) { return find_number(totals, key).value_or(0); };
  return {.private_kb = total("Private_Clean:") + total("Private_Dirty:"),
          .shared_kb = total("Shared_Clean:") + total("Shared_Dirty:"),
          .proportional_kb = total("Pss:")};
}

}  // namespace zygote
