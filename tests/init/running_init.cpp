#include "tests/init/running_init.h"

#include <fcntl.h>

#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/support/paths.h"
#include "tests/support/proc.h"
#include "tests/support/wait.h"

namespace zygote::testing {

RunningInit::RunningInit() { check(::chmod(folder_.path().c_str(), 01777), "cannot share the folder"); }

void RunningInit::boot(std::string_view script, const Arguments& options, Command setting) {
  const std::string text = join(split(script, '@'), folder_.path());
  const std::string path = folder_.write("init.rc", concat(text, "\non boot\n setprop test.booted 1\n"));
  const UniqueFd log_file = open_file(folder_ / "log", O_WRONLY | O_CREAT | O_APPEND, 0644);
  setting.argv = setting.argv + Arguments{program("zygote-init"), "--socket-dir", folder_ / "sockets", path} + options;
  setting.cwd = folder_.path();
  setting.descriptors.insert({{STDOUT_FILENO, log_file.get()}, {STDERR_FILENO, log_file.get()}});
  process_.emplace(setting);
  await("the boot", [&] {
    try {
      return properties().get("test.booted") == "1";
    } catch (const SystemError&) {
      return false;
    }
  });
}

std::string RunningInit::socket(std::string_view name) const { return folder_ / concat("sockets/", name); }

std::string RunningInit::log() const { return read_file(folder_ / "log"); }

void RunningInit::await_state(std::string_view service, const std::string& state) const {
  await(concat(service, " to be ", state), [&] { return properties().get(concat("init.svc.", service)) == state; });
}

void RunningInit::await_log(std::string_view text) const {
  await(text, [&] { return log().find(text) != std::string::npos; });
}

std::string RunningInit::await_file(std::string_view name) const {
  std::string contents;
  await(name, [&] { return !(contents = try_read_file(folder_ / name).value_or("")).empty(); });
  return std::string(trim(contents));
}

pid_t RunningInit::await_pid(std::string_view name, pid_t other_than) const {
  pid_t pid = 0;
  await(name, [&] { return (pid = std::stoi(await_file(name))) != other_than; });
  return pid;
}

pid_t RunningInit::await_sleeper(std::string_view pid_file) const {
  const pid_t pid = await_pid(pid_file);
  // execve() changes the process's name before it sets the credentials and the environment, so the name alone does not
  // show that it has finished. The process must also be asleep.
  await(concat("process ", pid, " to run sleep"),
        [&] { return proc_status(pid, "Name:") == "sleep" && proc_status(pid, "State:").starts_with('S'); });
  return pid;
}

Result RunningInit::stop() {
  process().signal(SIGTERM);
  return process().wait();
}

void RunningInit::await(std::string_view what, const std::function<bool()>& condition) const {
  if (!wait_until(condition)) throw Error(concat("waited in vain for ", what, "; the log is:\n", log()));
}

bool process_exists(pid_t pid) { return ::access(concat("/proc/", pid).c_str(), F_OK) == 0; }

struct stat file_status(const std::string& path) {
  struct stat status {};
  check(::lstat(path.c_str(), &status), path);
  return status;
}

}  // namespace zygote::testing
