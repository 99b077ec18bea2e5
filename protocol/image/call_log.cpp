#include "protocol/image/call_log.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr auto kEntryKindNames = std::to_array<std::string_view>({"program", "hit", "miss", "plain", "restored"});

// This is never freed, because exit() may run destructors while the JVM is still ending.
std::atomic<const TimedRun*> timed_run = nullptr;

std::chrono::nanoseconds monotonic_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

// The numbers of a whole log can be added up without an overflow.
std::optional<int64_t> parse_amount(std::string_view text) {
  constexpr int64_t kLargest = INT64_MAX / kLargestCallLog;
  const std::optional<int64_t> amount = parse_integer<int64_t>(text);
  return amount && *amount >= -kLargest && *amount <= kLargest ? amount : std::nullopt;
}

}  // namespace

std::string CallEntry::line() const {
  return concat(kEntryKindNames.at(static_cast<size_t>(kind)), '\t', count, '\t', microseconds, '\t', text, '\n');
}

std::optional<CallEntry> CallEntry::parse(std::string_view line) {
  std::vector<std::string> fields = split(line, '\t');
  if (fields.size() != 4) return std::nullopt;
  const auto* const name = std::ranges::find(kEntryKindNames, fields[0]);
  const std::optional<int64_t> count = parse_amount(fields[1]);
  const std::optional<int64_t> microseconds = parse_amount(fields[2]);
  if (name == kEntryKindNames.end() || !count || !microseconds) return std::nullopt;
  return CallEntry{static_cast<Kind>(name - kEntryKindNames.begin()), *count, *microseconds, std::move(fields[3])};
}

std::optional<size_t> append_to_call_log(int log, std::string_view lines) {
  // Other processes may append between our fstat() and write(). A limit on file size must therefore leave room for any
  // log, or the write could raise SIGXFSZ.
  struct stat status {};
  if (!is_within_file_size_limit(2 * kLargestCallLog) || ::fstat(log, &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_size + std::ssize(lines) > static_cast<off_t>(kLargestCallLog) ||
      ::write(log, lines.data(), lines.size()) != std::ssize(lines)) {
    return std::nullopt;
  }
  return static_cast<size_t>(status.st_size) + lines.size();
}

TimedRun TimedRun::starting_now(std::string log, CallEntry::Kind kind) {
  return {std::move(log), kind, monotonic_time().count()};
}

void time_this_run(TimedRun run) { timed_run = new TimedRun(std::move(run)); }

void note_end_of_run() {
  const TimedRun* const run = timed_run.exchange(nullptr);
  if (run == nullptr) return;
  const auto time = monotonic_time() - std::chrono::nanoseconds(run->started_ns);
  const UniqueFd log(::open(run->log.c_str(), O_WRONLY | O_APPEND | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  append_to_call_log(log.get(),
                     CallEntry{.kind = run->kind, .microseconds = time / std::chrono::microseconds(1)}.line());
}

}  // namespace zygote
