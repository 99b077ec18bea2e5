#pragma once

// A preload list or a warm-up may keep anything that it has read in a static field. So a warm template serves only the
// calls in which all of that is the same. Any other call gets an exact template.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/messages.h"

namespace zygote {

// How far the user vouches for the program's code that runs in a template.
enum class Trust : uint8_t {
  kSameOptions,   // The warmed program may be called with other input files.
  kAnyArguments,  // It may be called with any arguments.
  kFull,          // Every call may have the warm template, and the warm-up may have side effects.
};

constexpr auto enum_names(Trust /*tag*/) {
  return std::to_array<std::pair<Trust, std::string_view>>(
      {{Trust::kSameOptions, "same_options"}, {Trust::kAnyArguments, "any_arguments"}, {Trust::kFull, "full"}});
}

// A variable or property that was read. It has no value if it was not set.
struct Reading {
  std::string name;
  std::optional<std::string> value;
};

struct WarmUpArgument {
  std::string text;
  bool is_input = false;  // whether it names a file or folder that each round reads anew
};

// What the program's code has read in the template, apart from files.
struct Warmth {
  std::vector<Reading> variables;
  std::optional<std::vector<std::string>> whole_environment;
  std::vector<Reading> properties;
  bool has_listed_properties = false;
  std::optional<std::string> directory;                  // set if the code used its working directory
  std::optional<std::vector<WarmUpArgument>> arguments;  // unset if any will do
};

struct Call {
  const Program& program;
  std::span<const std::string> environment;
  std::string directory;
  std::string class_path;  // as java.class.path shows it
  bool is_of_warmed_program = false;
  bool is_of_other_user = false;
};

// Names the first thing in which the call differs from what the template has read.
std::optional<std::string> find_difference(const Warmth& warmth, const Call& call);

// Returns a line for each kind of thing that was read. It shows no values, which may be secrets.
std::vector<std::string> describe_warmth(const Warmth& warmth);

}  // namespace zygote
