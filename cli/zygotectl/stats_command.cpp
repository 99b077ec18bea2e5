#include "cli/zygotectl/stats_command.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/files.h"
#include "base/json/fields.h"
#include "base/text.h"
#include "cli/zjava/inventory.h"
#include "cli/zjava/statistics.h"
#include "cli/zygotectl/table.h"

namespace zygote {
namespace {

using Microseconds = std::optional<int64_t>;

std::string duration_cell(Microseconds time) {
  if (!time) return "-";
  const int64_t milliseconds = std::abs(*time / 1000);
  const int64_t seconds = milliseconds / 1000;
  const std::string text = seconds < 2      ? concat(milliseconds, " ms")
                           : seconds < 120  ? concat(seconds, '.', milliseconds % 1000 / 100, " s")
                           : seconds < 7200 ? concat(seconds / 60, " min")
                                            : concat(seconds / 3600, " h");
  return *time < 0 && milliseconds > 0 ? "-" + text : text;
}

json::Value milliseconds_or_null(Microseconds time) {
  return time ? json::Value(static_cast<double>(*time) / 1000) : json::Value();
}

std::vector<std::pair<std::string, int64_t>> commonest_first(const ProgramStatistics::Counts& counts) {
  std::vector<std::pair<std::string, int64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater<>(), &std::pair<std::string, int64_t>::second);
  return sorted;
}

class StatisticsReport {
 public:
  StatisticsReport() {
    for (const ListedImage& image : list_images(ImageCache())) {
      disk_kb_by_key_[image.key] = image.disk_kb;
      disk_kb_ += image.disk_kb;
    }
    for (const ProgramStatistics& program : programs_) {
      hits_ += program.hits();
      misses_ += program.misses();
      if (const Microseconds saved = program.saved_microseconds()) saved_ = saved_.value_or(0) + *saved;
    }
  }

  [[nodiscard]] std::string as_table() const {
    std::vector<Row> rows{{"PROGRAM", "CALLS", "HITS", "MISSES", "JAVA", "ZJAVA", "SAVED", "DISK"}};
    std::vector<Row> reasons{{"PROGRAM", "MISSES", "REASON"}};
    for (const ProgramStatistics& each : programs_) {
      rows.push_back({each.program, concat(each.calls()), concat(each.hits()), concat(each.misses()),
                      duration_cell(each.plain.mean()), duration_cell(each.restored.mean()),
                      duration_cell(each.saved_microseconds()), mebibytes(disk_kb_of(each))});
      for (const auto& [reason, count] : commonest_first(each.misses_by_reason)) {
        reasons.push_back({each.program, concat(count), reason});
      }
    }
    rows.push_back({"total", concat(hits_ + misses_), concat(hits_), concat(misses_), "", "", duration_cell(saved_),
                    mebibytes(disk_kb_)});
    return lay_out(rows) + (misses_ > 0 ? '\n' + lay_out(reasons) : "");
  }

  [[nodiscard]] std::string as_json() const {
    json::Value programs = json::Value::array();
    for (const ProgramStatistics& each : programs_) {
      json::Value reasons = json::Value::array();
      for (const auto& [reason, count] : commonest_first(each.misses_by_reason)) {
        reasons.push_back({{"reason", json::from_bytes(reason)}, {"misses", count}});
      }
      programs.push_back({{"program", json::from_bytes(each.program)},
                          {"calls", each.calls()},
                          {"hits", each.hits()},
                          {"misses", each.misses()},
                          {"reasons", reasons},
                          {"java_runs", each.plain.runs},
                          {"java_ms", milliseconds_or_null(each.plain.mean())},
                          {"zjava_runs", each.restored.runs},
                          {"zjava_ms", milliseconds_or_null(each.restored.mean())},
                          {"saved_ms", milliseconds_or_null(each.saved_microseconds())},
                          {"disk_kb", disk_kb_of(each)}});
    }
    return json::print({{"calls", hits_ + misses_},
                        {"hits", hits_},
                        {"misses", misses_},
                        {"saved_ms", milliseconds_or_null(saved_)},
                        {"disk_kb", disk_kb_},
                        {"programs", programs}}) +
           '\n';
  }

 private:
  // An image that programs share counts for each of them.
  [[nodiscard]] uint64_t disk_kb_of(const ProgramStatistics& program) const {
    uint64_t total = 0;
    for (const auto& [key, disk_kb] : disk_kb_by_key_) total += program.hits_by_key.contains(key) ? disk_kb : 0;
    return total;
  }

  std::vector<ProgramStatistics> programs_ = read_statistics();
  std::map<std::string, uint64_t> disk_kb_by_key_;
  uint64_t disk_kb_ = 0;
  int64_t hits_ = 0;
  int64_t misses_ = 0;
  Microseconds saved_;
};

}  // namespace

void show_statistics(const ClientOptions& options) {
  if (options.zero) return clear_statistics();
  const StatisticsReport report;
  write_all(STDOUT_FILENO, options.json ? report.as_json() : report.as_table());
}

}  // namespace zygote
