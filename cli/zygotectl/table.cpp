#include "cli/zygotectl/table.h"

#include <algorithm>

#include "base/text.h"

namespace zygote {

std::string lay_out(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], printable(row[column]).size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      text += column + 1 < row.size() ? cell + std::string(widths[column] - cell.size() + 2, ' ') : cell + '\n';
    }
  }
  return text;
}

std::string mebibytes(uint64_t kibibytes) {
  return concat(kibibytes / 1024, '.', kibibytes % 1024 * 10 / 1024, " MiB");
}

}  // namespace zygote
