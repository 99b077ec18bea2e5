#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace zygote::testing {

enum class Column { kJava, kAppCds, kAotCache, kNailgun, kImage, kExact, kWarm, kNoOp };

inline constexpr std::array kColumns{Column::kJava,  Column::kAppCds, Column::kAotCache, Column::kNailgun,
                                     Column::kImage, Column::kExact,  Column::kWarm,     Column::kNoOp};

std::string_view title(Column column);

inline constexpr std::string_view kSkipped = "skipped";
inline constexpr std::string_view kRefused = "refused";
inline constexpr std::string_view kWrongOutput = "wrong output";

// A cell holds either a measured value, or the reason why there is none.
struct Cell {
  double value = 0;
  std::string_view problem;
};

struct Row {
  std::string measure;
  std::map<Column, Cell> cells;
  Column baseline = Column::kJava;
  bool higher_is_better = false;
  bool charted = false;
  std::string details;  // Markdown that follows the table

  [[nodiscard]] bool has_figure(Column column) const;
  // Returns how many times better the column is than the baseline, or 0 if either figure is missing.
  [[nodiscard]] double gain(Column column) const;
};

using Table = std::vector<Row>;

// Formats the value with two decimals below 10, one decimal below 100, and none from there on.
std::string format_figure(double value);

// A line holds the text of each cell in one row of a table. A table's first line holds the headings.
using Line = std::vector<std::string>;

std::string to_markdown(const std::vector<Line>& lines);
std::string to_markdown(const Table& table);

// Returns a bar chart of the gain() of each column, for the rows that are marked as `charted`.
std::string to_svg(const Table& table);

}  // namespace zygote::testing
