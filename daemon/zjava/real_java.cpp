#include "daemon/zjava/real_java.h"

#include <unistd.h>

#include "protocol/error.h"
#include "protocol/files.h"
#include "protocol/text.h"
#include "runtime/launch/jdk.h"

namespace zygote {

void exec_real_tool(const ToolCommand& command, const std::optional<std::string>& profile) {
  const std::string path = find_jdk_tool(command.tool);
  std::vector<std::string> words{command.tool};  // a version manager's shim goes by this name
  if (profile) {
    words.push_back(concat(command.tool == "java" ? "" : "-J", "-agentpath:", recorder_library(), '=', *profile));
  }
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  ::execv(path.c_str(), c_strings(words).data());
  throw_errno(concat("cannot run ", path));
}

std::string recorder_library() { return installed_file("lib/zygote/librecorder.so"); }

}  // namespace zygote
