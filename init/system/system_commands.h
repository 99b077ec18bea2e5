#pragma once

#include <string>
#include <string_view>

#include "init/rc/script.h"

namespace zygote::init {

// Throws Error. No command follows a symbolic link at the end of a path, where a service could have planted one.
void run_system_command(SystemVerb verb, const Words& arguments);

// As the `write` command does, which suits the kernel's control files too.
void write_in_place(const std::string& path, std::string_view contents, mode_t mode = 0600);

// An empty user or group is left as it is.
void change_owner(const std::string& path, const std::string& user, const std::string& group);

}  // namespace zygote::init
