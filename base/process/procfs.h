#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace zygote {

// Like find_field(), but returns the number that the field starts with. Returns nothing if the field is missing.
std::optional<uint64_t> find_number(std::string_view text, std::string_view key, int base = 10);

struct UserIds {
  std::optional<uid_t> real;
  std::optional<uid_t> effective;
  std::optional<uid_t> saved;
};
// `status` is the text of /proc/ID/status.
UserIds read_user_ids(std::string_view status);

// The line in /proc/ID/stat, of a process or a thread.
class ProcessStat {
 public:
  // The values are the numbers that proc(5) gives the fields.
  enum class Field {
    kParent = 4,
    kGroup = 5,
    kSession = 6,
    kUserTicks = 14,
    kSystemTicks = 15,
    kChildrenUserTicks = 16,
    kChildrenSystemTicks = 17,
    kStartTime = 22,
    kCodeStart = 26,
    kCodeEnd = 27,
    kStackStart = 28,
    kDataStart = 45,
    kDataEnd = 46,
    kHeapStart = 47,
  };

  // `folder` is a path such as "/proc/ID". Returns nothing if the process or thread is gone.
  static std::optional<ProcessStat> read(const std::string& folder);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Returns 'R' for running, 'S' for sleeping, and so on.
  [[nodiscard]] char state() const { return fields_.front().front(); }
  [[nodiscard]] uint64_t operator[](Field field) const;

 private:
  std::string name_;
  std::vector<std::string> fields_;  // the fields after the name, starting with the state
};

// A zombie counts as having ended.
bool has_process_ended(pid_t pid);

struct MemoryUse {
  uint64_t private_kb = 0;
  uint64_t shared_kb = 0;
  uint64_t proportional_kb = 0;  // the private memory, plus this process's share of the shared memory
};

// Returns zeros if the process is gone, or if we are not allowed to inspect it.
MemoryUse memory_use(pid_t pid);

}  // namespace zygote
