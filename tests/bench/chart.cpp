#include <fmt/core.h>

#include <algorithm>

#include "tests/bench/table.h"

namespace zygote::testing {
namespace {

constexpr int kChartWidth = 720;
constexpr int kMargin = 16;
constexpr int kBarsLeft = 150;
constexpr int kLongestBar = 450;
constexpr int kLineHeight = 20;

bool has_bar(const Row& row, Column column) { return column != Column::kNoOp && row.gain(column) > 0; }

// Draws one row, on a scale of its own, and moves `y` below it.
std::string draw_bars(const Row& row, int& y) {
  double best = 0;
  for (const Column column : kColumns) best = std::max(best, has_bar(row, column) ? row.gain(column) : 0);
  y += kLineHeight * 3 / 2;
  std::string svg = fmt::format("<text x='{}' y='{}' font-weight='bold'>{}</text>\n", kMargin, y, row.measure);
  for (const Column column : kColumns) {
    if (!has_bar(row, column)) continue;
    y += kLineHeight;
    const double length = kLongestBar * row.gain(column) / best;
    const bool ours = column == Column::kImage || column == Column::kExact || column == Column::kWarm;
    svg += fmt::format("<text x='{}' y='{}' text-anchor='end'>{}</text>\n", kBarsLeft - 8, y, title(column));
    svg += fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='14' fill='{}'/>\n", kBarsLeft, y - 12, length,
                       ours ? "#1a7f5a" : "#a8b0b8");
    svg += fmt::format("<text x='{:.1f}' y='{}'>{}× ({})</text>\n", kBarsLeft + length + 6, y,
                       format_figure(row.gain(column)), format_figure(row.cells.at(column).value));
  }
  return svg;
}

}  // namespace

std::string to_svg(const Table& table) {
  int y = kLineHeight + 4;
  std::string body = fmt::format("<text x='{}' y='{}'>{}</text>\n", kMargin, y,
                                 "Times better than the first bar of each group; longer is better");
  for (const Row& row : table) {
    if (row.charted) body += draw_bars(row, y);
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' font-size='13'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
      kChartWidth, y + kMargin, body);
}

}  // namespace zygote::testing
