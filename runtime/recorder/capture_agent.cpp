// This JVMTI agent tells `zygotectl warm` which Java command a tool's script runs. With -agentpath:libcapture.so=FILE,
// it writes a CapturedCommand to the file, and ends the script before any of the program has run.

#include <fcntl.h>
#include <jvmti.h>
#include <unistd.h>

#include <csignal>
#include <exception>

#include "base/files.h"
#include "base/text.h"
#include "protocol/captured_command.h"
#include "protocol/image/binary.h"
#include "runtime/hotspot/loaded_classes.h"

namespace zygote {
namespace {

std::vector<std::string> read_strings(const std::string& path) {
  std::vector<std::string> strings = split(read_file(path), '\0');
  strings.pop_back();
  return strings;
}

// A script may first ask for java's version, which runs no program.
bool runs_program(JavaVM* vm) {
  char* command = nullptr;
  return new_jvmti_env(vm)->GetSystemProperty("sun.java.command", &command) == JVMTI_ERROR_NONE && *command != '\0';
}

void capture(const std::string& path) {
  const CapturedCommand command{.java = link_target(AT_FDCWD, "/proc/self/exe"),
                                .words = read_strings("/proc/self/cmdline"),
                                .environment = read_strings("/proc/self/environ"),
                                .directory = link_target(AT_FDCWD, "/proc/self/cwd")};
  write_all(open_file(path, O_WRONLY | O_CREAT | O_EXCL, 0600).get(), binary::encode(command));
}

// The script must not go on without its program's result. It might, for example, replace a file with an empty output.
// zygotectl has given it a session of its own.
[[noreturn]] void end_script() {
  kill(-getsid(0), SIGKILL);
  kill(0, SIGKILL);
  _exit(1);
}

}  // namespace
}  // namespace zygote

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  try {
    if (!zygote::runs_program(vm)) return JNI_OK;
    zygote::capture(options != nullptr ? options : "");
  } catch (const std::exception&) {
    zygote::end_script();
  }
  zygote::end_script();
}
