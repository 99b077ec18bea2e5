#include "daemon/template/outcomes.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"

namespace zygote {
namespace {

using Lines = std::vector<std::string>;

// Padding may change along with a number.
std::vector<std::string> words_of(const std::string& line) {
  std::vector<std::string> words = split(line, ' ');
  std::erase(words, "");
  return words;
}

// One stream, as each of several runs printed it.
class Runs {
 public:
  Runs(std::span<const RunOutcome> outcomes, std::string RunOutcome::*stream) {
    for (const RunOutcome& outcome : outcomes) runs_.push_back(split(outcome.*stream, '\n'));
  }

  [[nodiscard]] const Lines& first() const { return runs_.front(); }

  [[nodiscard]] bool varies_at(size_t line, size_t word) const {
    std::set<std::string> seen;
    for (const Lines& run : runs_) {
      const std::vector<std::string> words = words_of(line < run.size() ? run[line] : "");
      seen.insert(word < words.size() ? words[word] : "");
    }
    return seen.size() > 1;
  }

 private:
  std::vector<Lines> runs_;
};

bool agree_in_line(const Runs& exact, const Runs& warm, size_t line) {
  if (line >= exact.first().size() || line >= warm.first().size()) return false;
  if (exact.first()[line] == warm.first()[line]) return true;
  const std::vector<std::string> exact_words = words_of(exact.first()[line]);
  const std::vector<std::string> warm_words = words_of(warm.first()[line]);
  if (exact_words.size() != warm_words.size() || exact_words == warm_words) return false;
  for (size_t word = 0; word < exact_words.size(); ++word) {
    if (exact_words[word] != warm_words[word] && !(exact.varies_at(line, word) && warm.varies_at(line, word)))
      return false;
  }
  return true;
}

std::string excerpt(std::string_view label, std::span<const std::string> lines, size_t first) {
  constexpr size_t kShownLines = 4;
  if (lines.back().empty()) lines = lines.first(lines.size() - 1);
  std::string text = lines.size() <= first ? concat("\n  ", label, "(nothing more)") : "";
  for (size_t at = first; at < std::min(lines.size(), first + kShownLines); ++at) {
    text += concat("\n  ", label, printable(lines[at].substr(0, 200)));
  }
  return text;
}

// Shows a few lines of each, starting with the first line that differs.
std::string show_difference_in(std::string_view stream, const Runs& exact, const Runs& warm) {
  for (size_t line = 0; line < std::max(exact.first().size(), warm.first().size()); ++line) {
    if (agree_in_line(exact, warm, line)) continue;
    return concat('\n', stream, ", from line ", line + 1, ':', excerpt("exact: ", exact.first(), line),
                  excerpt("warm:  ", warm.first(), line));
  }
  return {};
}

}  // namespace

std::string show_difference(std::span<const RunOutcome> exact, std::span<const RunOutcome> warm) {
  const auto in = [&](std::string_view name, std::string RunOutcome::*stream) {
    return show_difference_in(name, Runs(exact, stream), Runs(warm, stream));
  };
  return in("standard output", &RunOutcome::output) + in("standard error", &RunOutcome::errors) +
         in("the end", &RunOutcome::end);
}

}  // namespace zygote
