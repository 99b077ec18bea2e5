#include "tests/bench/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace zygote::testing {
namespace {

std::string cell_text(const Row& row, Column column) {
  if (!row.cells.contains(column)) return "";
  const Cell& cell = row.cells.at(column);
  if (!cell.problem.empty()) return std::string(cell.problem);
  if (column == row.baseline || row.gain(column) == 0) return format_figure(cell.value);
  return fmt::format("{} ({}x)", format_figure(cell.value), format_figure(row.gain(column)));
}

std::vector<Line> lines_of(const Table& table) {
  std::vector<Line> lines{{"Measure"}};
  for (const Row& row : table) lines.push_back({row.measure});
  for (const Column column : kColumns) {
    if (std::none_of(table.begin(), table.end(), [&](const Row& row) { return row.cells.contains(column); })) continue;
    lines.front().emplace_back(title(column));
    for (size_t i = 0; i < table.size(); ++i) lines[i + 1].push_back(cell_text(table[i], column));
  }
  return lines;
}

}  // namespace

std::string_view title(Column column) {
  constexpr std::array<std::string_view, kColumns.size()> kTitles{"java",  "AppCDS, C1", "JDK 25 AOT cache", "Nailgun",
                                                                  "zjava", "zygoted",    "zygoted, warm",    "no-op"};
  return kTitles.at(static_cast<size_t>(column));
}

bool Row::has_figure(Column column) const { return cells.contains(column) && cells.at(column).problem.empty(); }

double Row::gain(Column column) const {
  if (!has_figure(baseline) || !has_figure(column)) return 0;
  const double ratio = cells.at(column).value / cells.at(baseline).value;
  return higher_is_better ? ratio : 1 / ratio;
}

std::string format_figure(double value) {
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : (value < 100 ? 1 : 0));
}

std::string to_markdown(const std::vector<Line>& lines) {
  std::vector<size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("| {:<{}} |", line[0], widths[0]);
    for (size_t i = 1; i < widths.size(); ++i) text += fmt::format(" {:>{}} |", line[i], widths[i]);
    text += '\n';
    if (&line != &lines.front()) continue;
    text += fmt::format("|{:-<{}}|", "", widths[0] + 2);
    for (size_t i = 1; i < widths.size(); ++i) text += fmt::format("{:->{}}|", ":", widths[i] + 2);
    text += '\n';
  }
  return text;
}

std::string to_markdown(const Table& table) {
  std::string text = to_markdown(lines_of(table));
  for (const Row& row : table) {
    if (!row.details.empty()) text += '\n' + row.details;
  }
  return text;
}

}  // namespace zygote::testing
