#pragma once

#include <string>
#include <vector>

#include "init/rc/script.h"

namespace zygote::init {

struct Options {
  std::string script;
  std::string socket_directory;
  std::string log_folder;  // empty means a folder inside socket_directory
  std::string cgroup_folder;
  std::vector<std::string> properties;  // NAME=VALUE
  std::vector<std::string> grants;      // USER:PATTERN
};

// Loads the script, supervises its services, and returns after the shutdown. Throws Error if it cannot begin.
Ending run_main_loop(const Options& options);

}  // namespace zygote::init
