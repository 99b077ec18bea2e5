#include "protocol/template/warmth.h"

#include <algorithm>
#include <set>

#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

std::string_view name_in(std::string_view entry) { return entry.substr(0, entry.find('=')); }

std::optional<std::string_view> value_in(std::span<const std::string> entries, std::string_view name) {
  const auto entry = std::ranges::find(entries, name, name_in);
  if (entry == entries.end()) return std::nullopt;
  return std::string_view(*entry).substr(std::min(name.size() + 1, entry->size()));
}

// A shell changes these three for every command.
std::set<std::string_view> comparable(std::span<const std::string> environment) {
  std::set<std::string_view> entries(environment.begin(), environment.end());
  std::erase_if(entries, [](std::string_view entry) {
    return entry.starts_with("_=") || entry.starts_with("OLDPWD=") || entry.starts_with("SHLVL=");
  });
  return entries;
}

std::optional<std::string> find_other_variable(const Warmth& warmth, std::span<const std::string> environment) {
  for (const Reading& read : warmth.variables) {
    if (value_in(environment, read.name) != read.value) return read.name;
  }
  if (!warmth.whole_environment) return std::nullopt;
  std::vector<std::string_view> others;
  std::ranges::set_symmetric_difference(comparable(*warmth.whole_environment), comparable(environment),
                                        std::back_inserter(others));
  return others.empty() ? std::nullopt : std::optional<std::string>(name_in(others.front()));
}

bool has_other_value(const Reading& read, const Call& call) {
  const Program& program = call.program;
  for (const std::string& given : program.properties) {
    if (name_in(given) == read.name && value_in(std::span(&given, 1), read.name) != read.value) return true;
  }
  if (read.name == "user.name" || read.name == "user.home") return call.is_of_other_user;
  if (read.name == "java.class.path") return read.value != call.class_path;
  if (read.name != "sun.java.command") return false;
  return read.value != concat(program.target, program.arguments.empty() ? "" : " ", join(program.arguments, " "));
}

std::optional<std::string> find_other_property(const Warmth& warmth, const Call& call) {
  for (const Reading& read : warmth.properties) {
    if (has_other_value(read, call)) return read.name;
  }
  if (!warmth.has_listed_properties) return std::nullopt;
  if (call.is_of_other_user) return "user.name";
  if (!call.program.properties.empty()) return std::string(name_in(call.program.properties.front()));
  return std::nullopt;
}

std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || name == "." || name == ".." ? "" : name.substr(dot);
}

// Where the warm-up has one or more inputs, the call may have any number of words that look like one of those.
bool differ_only_in_inputs(std::span<const WarmUpArgument> expected, std::span<const std::string> given) {
  while (!expected.empty()) {
    const auto next_option = std::ranges::find(expected, false, &WarmUpArgument::is_input);
    const std::span inputs(expected.begin(), next_option);
    const auto is_like_input = [&](const std::string& word) {
      if (word.starts_with('-') || word.starts_with('@')) return false;
      if (next_option != expected.end() && word == next_option->text) return false;
      return std::ranges::any_of(
          inputs, [&](const WarmUpArgument& input) { return extension_of(input.text) == extension_of(word); });
    };
    const auto next_word = std::ranges::find_if_not(given, is_like_input);
    if (!inputs.empty() && next_word == given.begin()) return false;
    if (next_option == expected.end()) return next_word == given.end();
    if (next_word == given.end() || *next_word != next_option->text) return false;
    expected = {next_option + 1, expected.end()};
    given = {next_word + 1, given.end()};
  }
  return given.empty();
}

std::string names_of(std::span<const Reading> readings) {
  std::vector<std::string> names;
  for (const Reading& read : readings) names.push_back(printable(read.name));
  return join(names, " ");
}

}  // namespace

std::optional<std::string> find_difference(const Warmth& warmth, const Call& call) {
  if (call.is_of_warmed_program && warmth.arguments &&
      !differ_only_in_inputs(*warmth.arguments, call.program.arguments)) {
    return "the arguments, in more than the input files";
  }
  if (warmth.directory && warmth.directory != call.directory) return "the working directory";
  if (const auto name = find_other_variable(warmth, call.environment)) return concat("the variable ", printable(*name));
  if (const auto name = find_other_property(warmth, call)) return concat("the property ", printable(*name));
  return std::nullopt;
}

std::vector<std::string> describe_warmth(const Warmth& warmth) {
  std::vector<std::string> lines;
  if (warmth.arguments) {
    std::string& line = lines.emplace_back("the arguments:");
    for (const WarmUpArgument& argument : *warmth.arguments) {
      line += argument.is_input ? concat(" INPUT", printable(extension_of(argument.text)), "...")
                                : " " + printable(argument.text);
    }
  }
  if (warmth.directory) lines.push_back(concat("the working directory: ", printable(*warmth.directory)));
  if (warmth.whole_environment) {
    lines.emplace_back("all variables");
  } else if (!warmth.variables.empty()) {
    lines.push_back("the variables: " + names_of(warmth.variables));
  }
  if (warmth.has_listed_properties) {
    lines.emplace_back("all properties");
  } else if (!warmth.properties.empty()) {
    lines.push_back("the properties: " + names_of(warmth.properties));
  }
  return lines;
}

}  // namespace zygote
