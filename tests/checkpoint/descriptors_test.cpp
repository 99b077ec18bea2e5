#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/checkpoint/rig.h"
#include "tests/support/servers.h"

namespace zygote::testing {
namespace {

TEST_CASE("listening sockets, selectors, pipes and files are there again after a restore") {
  const CheckpointRig rig(EACH_JDK());
  const OwnAddress address;
  rig.folder().write("input", "first\nsecond\n");
  Command first = rig.start(app(Arguments{"Listeners"} + address.host_and_port()));
  const UniqueFd log = open_file(rig.folder() / "log", O_WRONLY | O_APPEND | O_CREAT, 0600);
  first.descriptors = {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}};
  output_of(first);
  std::filesystem::rename(rig.folder() / "log", rig.folder() / "rotated");

  Process restored(rig.restore());
  CHECK(restored.read_until("ready\n") ==
        "tcp: options kept, selected\nunix: selected, rw-r-----\nudp: options kept, selected\npipe: selected\n"
        "input: second\nstandard output\nready\n");
  CHECK(read_file(rig.folder() / "log") == "after\n");

  const std::string port = concat(address.host_and_port().at(0), " port ", address.host_and_port().at(1));
  const Result second = run(rig.restore());
  CHECK(second.exit_code() == 125);
  CHECK_THAT(second.err, contains(concat("cannot listen on ", port, ": Address already in use")));
  restored.close_input();
  CHECK(restored.wait().err == "standard error\n");

  std::filesystem::remove(rig.folder() / "socket");
  const UniqueFd stranger = bind_unix(rig.folder() / "socket", SOCK_STREAM, 0600);
  REQUIRE(::listen(stranger.get(), 1) == 0);
  CHECK_THAT(run(rig.restore()).err, contains(concat("cannot listen on ", rig.folder() / "socket")));
}

TEST_CASE("an eventfd keeps its count, and a timerfd its times") {
  const CheckpointRig rig(default_jdk());
  const UniqueFd counter(::eventfd(0x2a, EFD_CLOEXEC));
  const UniqueFd timer(::timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC));
  const itimerspec times{.it_interval = {.tv_sec = 7}, .it_value = {.tv_sec = 99'000}};
  REQUIRE(::timerfd_settime(timer.get(), 0, &times, nullptr) == 0);
  Command first = rig.start(app({"Hooks"}));
  first.descriptors = {{300, counter.get()}, {301, timer.get()}};
  output_of(first);

  const std::string state = output_of(rig.restore({"Show", "/proc/self/fdinfo/300", "/proc/self/fdinfo/301"}));
  CHECK(find_field(state, "eventfd-count:") == "2a");
  CHECK(find_field(state, "clockid:") == concat(CLOCK_BOOTTIME));
  CHECK_THAT(state, contains("it_value: (98") && contains("it_interval: (7, 0)"));
}

TEST_CASE("a refusal names every cause with the code that made it, and the app goes on") {
  const CheckpointRig rig(EACH_JDK());
  const OwnAddress address;
  Process first(rig.start(app(Arguments{"Obstacles"} + address.host_and_port())));
  CHECK(first.read_line() == "open");
  const Result refusal = run(request_for_checkpoint(first));
  CHECK(refusal.exit_code() == 125);
  const std::map<std::string, std::string> openers{
      {concat("a connection to ", address.host_and_port().at(0)), "Obstacles.connect("},
      {"written, which is open for writing", "Obstacles.write("},
      {"locked, which is locked", "Obstacles.lock("},
      {"a pipe that holds unread data", "Obstacles.fillPipe("},
      {"a WatchService", "Obstacles.watch("},
      {"the subprocess ", "Obstacles.startSubprocess("}};
  for (const auto& [cause, opener] : openers) {
    INFO(refusal.err);
    const size_t place = refusal.err.find(cause);
    REQUIRE(place != std::string::npos);
    CHECK(refusal.err.substr(refusal.err.find("Obstacles.", place), opener.size()) == opener);
  }

  first.write("close\n");
  CHECK(first.read_line() == "closed");
  CHECK(run(request_for_checkpoint(first)) == Result{});
  Command later = rig.restore();
  later.input = "goes on\n";
  CHECK(output_of(later) == "goes on\n");
}

TEST_CASE("a file that is mapped for writing is in the way, and the app can still write to it") {
  const CheckpointRig rig(default_jdk());
  Process first(rig.start(app({"Mapper"})));
  REQUIRE(first.read_line() == "open");
  CHECK_THAT(run(request_for_checkpoint(first)).err, contains("/mapped, which is mapped for writing"));
  first.write("x");
  CHECK(first.wait().ok());
  CHECK(read_file(rig.folder() / "mapped") == "x");
}

TEST_CASE("another user cannot make an app take its checkpoint") {
  if (::geteuid() != 0) return skip("needs root");
  const CheckpointRig rig(default_jdk());
  Process first(rig.start(app({"Framework", "onRequest"})));
  first.read_line();
  const std::string sockets = read_file("/proc/net/unix");
  std::string name;
  for (const std::string& fd : folder_entries(concat("/proc/", first.pid(), "/fd"))) {
    const std::string target = std::filesystem::read_symlink(concat("/proc/", first.pid(), "/fd/", fd));
    if (!target.starts_with("socket:[")) continue;
    const size_t place = sockets.find(concat(' ', target.substr(8, target.size() - 9), " @"));
    if (place != std::string::npos) name = split(split(sockets.substr(place + 1), '\n').at(0), ' ').at(1);
  }
  REQUIRE_FALSE(name.empty());
  const std::string script =
      "import socket, sys\nwith socket.socket(socket.AF_UNIX) as s:\n"
      "  s.connect('\\0' + sys.argv[1][1:])\n  print(s.recv(9))";
  CHECK(output_of({.argv = {"/usr/bin/python3", "-c", script, name}, .cwd = "/", .account = Account{70'001, 70'001}}) ==
        "b''\n");
  CHECK(first.running());
}

}  // namespace
}  // namespace zygote::testing
