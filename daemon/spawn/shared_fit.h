#pragma once

#include <optional>
#include <string>

#include "daemon/config/config.h"
#include "protocol/messages.h"

namespace zygote {

// Returns the program of a java command if the shared template would run it just as java does. That is so if the
// command names a class, and has the daemon's own class path and VM options. `directory` is the command's working
// directory. This reads no file, since the daemon may have rights that the service lacks.
std::optional<Program> program_for_shared_template(const SpawnRequest& request, const std::string& directory,
                                                   const Config& config);

}  // namespace zygote
