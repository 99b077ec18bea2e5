#pragma once

#include <string>
#include <vector>

namespace zygote {

// The Java command that a tool's script was about to run. The capture agent writes it for `zygotectl warm`.
struct CapturedCommand {
  std::string java;
  std::vector<std::string> words;  // beginning with argv[0]
  std::vector<std::string> environment;
  std::string directory;
  bool came_through_zjava = false;
};

// zygotectl sets this variable to "java" for the script. zjava changes it, and leaves the command to the real java.
inline constexpr const char* kCaptureVariable = "ZYGOTE_CAPTURE";

}  // namespace zygote
