#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "init/rc/script.h"

namespace zygote::init {

// Adds one file's services, actions, errors and skipped lines to the script, and returns its imports. It touches no
// file, account or property. A bad line is left out, and so is the whole section of a bad header.
std::vector<Import> parse(std::string_view text, const std::string& file_name, Script& script);

}  // namespace zygote::init
