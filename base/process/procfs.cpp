#include "base/process/procfs.h"

#include "base/files.h"

namespace zygote {

std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base) {
  const std::string_view field = find_field(text, key).value_or("");
  return parse_integer<uint64_t>(field.substr(0, field.find_first_of(" \t")), base);
}

UserIds read_user_ids(std::string_view status) {
  std::vector<std::string> ids = split(find_field(status, "Uid:").value_or(""), '\t');
  ids.resize(3);
  return {parse_integer<uid_t>(ids[0]), parse_integer<uid_t>(ids[1]), parse_integer<uid_t>(ids[2])};
}

std::optional<ProcessStat> ProcessStat::read(const std::string& folder) {
  const std::string line = try_read_file(concat(folder, "/stat")).value_or("");
  // The process chooses its own name, which may contain spaces and parentheses. So the name ends at the last ')'.
  const size_t name_start = line.find('(') + 1;
  const size_t name_end = line.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  ProcessStat stat;
  stat.name_ = line.substr(name_start, name_end - name_start);
  stat.fields_ = split(trim(line.substr(name_end + 1)), ' ');
  return stat;
}

uint64_t ProcessStat::operator[](Field field) const {
  constexpr size_t kNumberOfState = 3;
  return parse_integer<uint64_t>(fields_.at(static_cast<size_t>(field) - kNumberOfState)).value_or(0);
}

bool has_process_ended(pid_t pid) {
  const std::optional<ProcessStat> stat = ProcessStat::read(concat("/proc/", pid));
  return !stat || stat->state() == 'Z';
}

MemoryUse memory_use(pid_t pid) {
  const std::string totals = try_read_file(concat("/proc/", pid, "/smaps_rollup")).value_or("");
  const auto total = [&totals](std::string_view key) { return find_number(totals, key).value_or(0); };
  return {.private_kb = total("Private_Clean:") + total("Private_Dirty:"),
          .shared_kb = total("Shared_Clean:") + total("Shared_Dirty:"),
          .proportional_kb = total("Pss:")};
}

}  // namespace zygote
