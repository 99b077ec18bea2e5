#include "cli/zjava/statistics.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "base/digest.h"
#include "base/error.h"
#include "base/file_stamp.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/zjava/folders.h"

namespace zygote {
namespace {

using Counts = ProgramStatistics::Counts;

constexpr size_t kMostPrograms = 256;
constexpr size_t kMostCountsOfProgram = 16;  // of each kind, in a log that has just been shortened
constexpr size_t kLongestLoggedText = 400;

std::string folder_of_logs() { return writable_cache_folder("stats"); }

std::string as_field(std::string_view text) {
  return printable(text.substr(0, std::min(kLongestLoggedText, text.find('\n'))));
}

int64_t total_of(const Counts& counts) {
  int64_t total = 0;
  for (const auto& [text, count] : counts) total += count;
  return total;
}

ProgramStatistics add_up(int log) {
  std::string text(kLargestCallLog, '\0');
  text.resize(static_cast<size_t>(std::max<ssize_t>(::pread(log, text.data(), text.size(), 0), 0)));
  ProgramStatistics sum;
  for (const std::string& line : split(text, '\n')) {
    using enum CallEntry::Kind;
    const std::optional<CallEntry> entry = CallEntry::parse(line);
    if (!entry) continue;
    if (entry->kind == kProgram) {
      sum.program = entry->text;
    } else if (entry->kind == kHit || entry->kind == kMiss) {
      (entry->kind == kHit ? sum.hits_by_key : sum.misses_by_reason)[entry->text] += entry->count;
    } else {
      RunTimes& times = entry->kind == kPlainRun ? sum.plain : sum.restored;
      times.runs += entry->count;
      times.microseconds += entry->microseconds;
    }
  }
  for (Counts* counts : {&sum.hits_by_key, &sum.misses_by_reason}) {
    std::erase_if(*counts, [](const auto& each) { return each.second <= 0; });
  }
  return sum;
}

// The smallest counts are merged into one for `rest`.
std::string lines_of(CallEntry::Kind kind, const Counts& counts, const std::string& rest) {
  std::multimap<int64_t, std::string, std::greater<>> largest_first;
  for (const auto& [text, count] : counts) largest_first.emplace(count, text);
  Counts kept;
  for (const auto& [count, text] : largest_first) kept[kept.size() < kMostCountsOfProgram ? text : rest] += count;
  std::string lines;
  for (const auto& [text, count] : kept) lines += CallEntry{.kind = kind, .count = count, .text = text}.line();
  return lines;
}

// A line that another process appends meanwhile is lost. A lock would let a stopped process hold up all the others.
void shorten(int log, const std::string& path, const std::string& program_line) {
  using enum CallEntry::Kind;
  const ProgramStatistics sum = add_up(log);
  const std::string lines = concat(program_line, lines_of(kHit, sum.hits_by_key, "other images"),
                                   lines_of(kMiss, sum.misses_by_reason, "other reasons"),
                                   CallEntry{kPlainRun, sum.plain.runs, sum.plain.microseconds}.line(),
                                   CallEntry{kRestoredRun, sum.restored.runs, sum.restored.microseconds}.line());
  const ScopedUmask private_mode(077);
  if (is_within_file_size_limit(lines.size())) replace_file(path, lines);
}

// This removes many logs at once, so that few calls have to look at all of them.
void forget_idle_programs(const std::string& folder) {
  const std::vector<std::string> names = folder_entries(folder);
  if (names.size() <= kMostPrograms) return;
  std::multimap<int64_t, std::string, std::greater<>> latest_first;
  for (const std::string& name : names) {
    const FileStamp log = FileStamp{.path = concat(folder, '/', name)}.now();
    latest_first.emplace(log.changed_ns, log.path);
  }
  for (size_t count = 0; const auto& [time, path] : latest_first) {
    if (++count > kMostPrograms * 3 / 4) static_cast<void>(std::remove(path.c_str()));
  }
}

}  // namespace

std::optional<std::string> log_call(const std::string& program, CallEntry entry) {
  try {
    const std::string folder = folder_of_logs();
    std::string path = concat(folder, '/', digest_of(program));
    const UniqueFd log = open_own_file(path, O_RDWR | O_CREAT | O_APPEND);
    entry.text = as_field(entry.text);
    const std::string program_line = CallEntry{.text = as_field(program)}.line();
    const std::string lines = program_line + entry.line();
    const std::optional<size_t> size = append_to_call_log(log.get(), lines);
    if (::lseek(log.get(), 0, SEEK_END) > static_cast<off_t>(kLargestCallLog / 2))
      shorten(log.get(), path, program_line);
    if (size.value_or(lines.size()) == lines.size()) forget_idle_programs(folder);
    return size ? std::optional(std::move(path)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The disk is full or read-only.
  }
}

std::optional<int64_t> RunTimes::mean() const { return runs > 0 ? std::optional(microseconds / runs) : std::nullopt; }

int64_t ProgramStatistics::hits() const { return total_of(hits_by_key); }

int64_t ProgramStatistics::misses() const { return total_of(misses_by_reason); }

std::optional<int64_t> ProgramStatistics::saved_microseconds() const {
  int64_t saved = 0;
  if (!plain.mean() || !restored.mean() || __builtin_mul_overflow(*plain.mean(), restored.runs, &saved) ||
      __builtin_sub_overflow(saved, restored.microseconds, &saved)) {
    return std::nullopt;
  }
  return saved;
}

std::vector<ProgramStatistics> read_statistics() {
  const std::string folder = folder_of_logs();
  std::vector<ProgramStatistics> programs;
  for (const std::string& name : folder_entries(folder)) {
    if (name.find('.') != std::string::npos) continue;  // a draft of replace_file()
    const UniqueFd log(::open(concat(folder, '/', name).c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
    if (ProgramStatistics sum = add_up(log.get()); sum.calls() > 0) programs.push_back(std::move(sum));
  }
  std::ranges::sort(programs, {}, [](const ProgramStatistics& each) { return std::pair(-each.calls(), each.program); });
  return programs;
}

void clear_statistics() {
  const std::string folder = folder_of_logs();
  for (const std::string& name : folder_entries(folder)) {
    const std::string path = concat(folder, '/', name);
    if (std::remove(path.c_str()) != 0 && errno != ENOENT) throw_errno(concat("cannot remove ", path));
  }
}

}  // namespace zygote
