// Standard streams, signals and the ways a program ends.

#include <fcntl.h>

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"
#include "tests/support/proc.h"

namespace zygote::testing {
namespace {

int pid_when_ready(Process& shouter) { return parse_integer<int>(split(shouter.read_line(), ' ').at(1)).value(); }

}  // namespace

TEST_CASE("a program ends as it does under java") {
  const ZjavaRig& rig = EACH_RIG();
  const Result exited = rig.compare({.argv = probe("Lifecycle.exitFromThread")});
  CHECK((exited.exit_code() == 7 && exited.out == "hook ran\n"));
  CHECK(rig.compare({.argv = probe("Lifecycle.halt")}).exit_code() == 9);
  CHECK(rig.compare({.argv = probe("Lifecycle.fail")}).exit_code() == 1);
  CHECK(rig.compare({.argv = probe("Lifecycle.outliveMain")}).out == "main has ended\n");
  CHECK(rig.compare({.argv = probe("Lifecycle.implicitException")}).out.ends_with("true\n"));

  const TempDir folder;
  CHECK(rig.compare({.argv = probe("Lifecycle.deleteOnExit", {"file"}), .cwd = folder.path()}).out ==
        "created: true\n");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("output arrives by every route") {
  const ZjavaRig& rig = EACH_RIG();
  CHECK(rig.compare({.argv = probe("Lifecycle.streams")}).out.starts_with("saved\ndescriptor\ninherited\n"));
  CHECK(rig.compare({.argv = probe("Lifecycle.console")}).out == "console: none\n");
  const UniqueFd full = open_file("/dev/full", O_WRONLY);
  CHECK(rig.compare({.argv = probe("Lifecycle.outliveMain"), .descriptors = {{1, full.get()}}}).ok());
  CHECK(rig.compare({.argv = probe("Lifecycle.fail"), .descriptors = {{0, kClosed}, {2, kClosed}}}).out ==
        "hook ran\n");
}

TEST_CASE("input needs no newline, and a closed stdout is seen at once") {
  const ZjavaRig& rig = EACH_RIG();
  Process shouter(rig.zjava({.argv = probe("Lifecycle.shout")}));
  pid_when_ready(shouter);
  shouter.write("abc");
  CHECK(shouter.read_until("C") == "ABC");

  auto [reading, writing] = unix_socket_pair();
  Process closer(rig.zjava({.argv = probe("Lifecycle.closeStdout"), .descriptors = {{1, writing.get()}}}));
  writing.reset();
  CHECK(read_to_end(reading.get()).empty());
  closer.write("A");
  CHECK(closer.wait().err == "65\n");
}

TEST_CASE("a program that was written through a mapping can be run as soon as its writer has ended") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const TempDir folder;
  const std::string classes = compile(folder, "classes", {{"Link.java", R"(
    import java.nio.channels.FileChannel;
    class Link {
      static Object mapping;
      public static void main(String[] a) throws Exception {
        byte[] text = "#!/bin/sh\necho linked\n".getBytes();
        FileChannel file = new java.io.RandomAccessFile("tool", "rw").getChannel();
        mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, text.length).put(text);
      }
    })"}});
  folder.write("tool", "", 0755);
  Command command = rig.zjava({.argv = {"-cp", classes, "Link"}, .cwd = folder.path()});
  command.argv = Arguments{"sh", "-c", R"(for round in 1 2 3; do "$@" && ./tool; done)", "-"} + command.argv;
  CHECK(run(command) == Result{.out = "linked\nlinked\nlinked\n"});
}

TEST_CASE("a signal to the client has its effect on the app") {
  const ZjavaRig& rig = EACH_RIG();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    const auto signalled = [&](const Command& command) {
      Process process(command);
      pid_when_ready(process);
      process.signal(signal);
      Result result = process.wait();
      result.out.erase(0, result.out.find('\n'));
      return result;
    };
    const Result forked = signalled(rig.zjava({.argv = probe("Lifecycle.shout")}));
    CHECK(forked == signalled(rig.java({.argv = probe("Lifecycle.shout")})));
    CHECK(forked == signalled(ZjavaRig::shared(default_jdk()).spawn({.argv = probe("Lifecycle.shout")})));
    CHECK((signal == SIGUSR1 ? forked.signal() : forked.exit_code() - 128) == signal);
  }
}

TEST_CASE("a killed app kills its client, and a killed client its app") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  Process first(rig.spawn({.argv = probe("Lifecycle.shout")}));
  ::kill(pid_when_ready(first), SIGKILL);
  CHECK(first.wait().signal() == SIGKILL);

  Process second(rig.spawn({.argv = probe("Lifecycle.shout")}));
  const int app = pid_when_ready(second);
  second.signal(SIGKILL);
  CHECK(wait_until([&] { return has_ended(app); }));
}

TEST_CASE("subprocesses get a signal sent to the client's group, and not one sent to the client") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  const bool to_group = GENERATE(false, true);
  const std::string script = "trap 'echo signalled; exit' TERM; echo started; read line; echo $line";
  Process client(rig.spawn({.argv = probe("Lifecycle.shell", {script}), .before_exec = [] { ::setpgid(0, 0); }}));
  client.read_until("started\n");
  // The client can tell the two apart once it has a second process in its group.
  REQUIRE(wait_until([&] { return with_children(client.pid()).size() == 2; }));
  ::kill(to_group ? -client.pid() : client.pid(), SIGTERM);
  CHECK(client.wait().exit_code() != 125);
  if (!to_group) client.write("spared\n");
  CHECK(client.read_line() == (to_group ? "signalled" : "spared"));
}

TEST_CASE("ps, jcmd, jstack and SIGQUIT work on the process that was started as zjava") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig& rig = ZjavaRig::shared(jdk);
  Process client(rig.zjava({.argv = probe("Lifecycle.shout")}));
  const std::string app = concat(pid_when_ready(client));
  CHECK(app == concat(client.pid()));
  CHECK_THAT(output_of({.argv = {"ps", "-ww", "-o", "args=", app}}),
             contains("java " + join(probe("Lifecycle.shout"), " ")));
  CHECK_THAT(output_of(rig.control({"ps"})), contains(app));
  CHECK_THAT(output_of({.argv = {jdk.tool("jcmd"), app, "VM.system_properties"}}), contains("Probe Lifecycle.shout"));
  CHECK_THAT(output_of({.argv = {jdk.tool("jstack"), app}}), contains("at Lifecycle.shout"));
  client.signal(SIGQUIT);
  CHECK_THAT(client.read_until("at Lifecycle.shout"), contains("Full thread dump"));
}

}  // namespace zygote::testing
