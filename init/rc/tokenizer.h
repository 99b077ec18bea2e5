#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zygote::init {

struct Statement {
  int line = 0;                    // where its first word starts
  std::vector<std::string> words;  // never empty
};

struct Tokens {
  struct Fault {
    int line = 0;
    std::string cause;
  };
  std::vector<Statement> statements;  // those before the fault, if there is one
  std::optional<Fault> fault;
};

// Splits an rc file by Android's rules for comments, quotes, escapes and folded lines.
Tokens tokenize(std::string_view text);

}  // namespace zygote::init
