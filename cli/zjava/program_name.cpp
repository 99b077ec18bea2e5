#include "cli/zjava/program_name.h"

#include <algorithm>
#include <array>

#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

std::string_view guess_target(std::span<const std::string> arguments) {
  constexpr auto kTakeNextWord = std::to_array<std::string_view>(
      {"--add-exports", "--add-modules", "--add-opens", "--add-reads", "--class-path", "--describe-module",
       "--enable-native-access", "--limit-modules", "--module-path", "--patch-module", "--source",
       "--upgrade-module-path", "-classpath", "-cp", "-d", "-p"});
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index];
    if (word.starts_with("--module=")) return word.substr(word.find('=') + 1);
    if (!word.starts_with('-') && !word.starts_with('@')) return word;
    if (std::ranges::count(kTakeNextWord, word) > 0) ++index;
  }
  return "";
}

// A build tool may write a jar with a new random number or time in its name for each JVM that it starts.
std::string without_serial_number(std::string_view jar) {
  constexpr int kFewestDigits = 8;
  const auto is_digit = [](char letter, bool /*wanted*/) { return letter >= '0' && letter <= '9'; };
  const auto* const number = std::search_n(jar.begin(), jar.end(), kFewestDigits, true, is_digit);
  return number == jar.end() ? std::string(jar) : concat(std::string_view(jar.begin(), number), "*.jar");
}

}  // namespace

std::string name_of_program(std::string_view tool, std::span<const std::string> arguments, std::string_view target) {
  if (tool != "java") return std::string(tool);
  if (target.empty()) target = guess_target(arguments);
  if (target.ends_with(".jar")) return without_serial_number(file_name(target));
  if (target.ends_with(".java")) return std::string(file_name(target));
  return std::string(target.empty() ? tool : target);
}

}  // namespace zygote
