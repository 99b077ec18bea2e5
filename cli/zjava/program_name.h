#pragma once

#include <span>
#include <string>
#include <string_view>

namespace zygote {

// Returns the name under which `zygotectl stats` and `explain` show a command: its main class or module, the name of
// its jar or source file, or else the tool. `target` is Program::target. If it is empty, because the command was not
// understood, the name is a guess from the arguments.
std::string name_of_program(std::string_view tool, std::span<const std::string> arguments, std::string_view target);

}  // namespace zygote
