// `zygotectl explain` runs a command as it is, and then says how each of its JVMs started.

#include <unistd.h>

#include <csignal>

#include "base/text.h"
#include "tests/setup/session.h"
#include "tests/support/javac.h"

namespace zygote::testing {

TEST_CASE("explain passes on a command's streams, status and signals") {
  const ZjavaRig rig(default_jdk());
  Command command = rig.control({"explain", "--", "sh", "-c", "cat; echo \"$0\" >&2; exit 7", "--help"});
  command.input = "input\n";
  const Result result = run(command);
  CHECK(result.out == "input\n");
  CHECK(result.err.starts_with("--help\nzygotectl: sh never reached zjava, and no JVM was seen to start\n"));
  CHECK(result.exit_code() == 7);

  command.descriptors[STDERR_FILENO] = kClosed;
  CHECK(run(command).exit_code() == 7);
  command.before_exec = [] { static_cast<void>(std::signal(SIGCHLD, SIG_IGN)); };
  CHECK(run(command).exit_code() == 7);

  Process waiting(rig.control({"explain", "sh", "-c", "echo ready; read line"}));
  waiting.read_line();
  waiting.signal(SIGTERM);
  const Result ended = waiting.wait();
  CHECK(ended.signal() == SIGTERM);
  CHECK_THAT(ended.err, contains("never reached zjava"));

  const Result missing = run(rig.control({"explain", "--", "no-such-command"}));
  CHECK(missing.exit_code() == 125);
  CHECK_THAT(missing.err, contains("cannot run no-such-command: No such file"));
}

TEST_CASE("explain says what became of each JVM that reached zjava") {
  const ZjavaRig rig(default_jdk());
  const std::string classes = compile(rig.folder(), "classes", {{"Extra.java", printing_class("Extra", "1")}});
  Command command = in_shell(rig, R"sh(
    eval "$(zygotectl env)"
    zygotectl explain -- sh -c '
      ZYGOTE_REQUIRE_FORK= java -cp "$PROBES" Probe Context.launcher
      java -cp "$PROBES:classes" Extra
      for call in 1 2; do ZYGOTE_REQUIRE_FORK= java -Xrs -cp "$PROBES" Probe Context.launcher; done')sh");
  command.env["PROBES"] = fixture_jar("probes");
  const Result result = run(command);
  CAPTURE(result);
  CHECK(result.ok());
  CHECK(result.out == "java\n1\njava\njava\n");
  CHECK(
      result.err.starts_with("zygotectl: sh started 4 JVMs\nProbe: reached zjava, but ran without an image\n"
                             "  reason: it has no image yet\n  faster: run it again"));
  CHECK_THAT(result.err, contains("\nExtra: ran from the image " + rig.await_builds().at(0).key));
  CHECK_THAT(result.err, contains(concat(" classes, with 1 jar of the class path\n  not preloaded: ", classes, '\n')));
  CHECK_THAT(
      result.err,
      contains("\nProbe (2 times): reached zjava, but ran without an image\n  reason: cannot fork a VM with -Xrs"));
}

TEST_CASE("explain names a JVM that never reached zjava, and says how it could") {
  const ZjavaRig rig(default_jdk());
  rig.folder().write("Slow.java", printing_class("Slow", "1"));
  const Result before = run(in_shell(rig, "zygotectl explain -- java Slow.java"));
  CHECK(before.out == "1\n");
  CHECK_THAT(before.err, contains("started 1 JVM\nSlow.java: never reached zjava\n  started as: /"));
  CHECK_THAT(before.err, contains("faster: run `eval \"$(zygotectl env)\"` first"));
  const Result after = run(
      in_shell(rig, R"sh(java=$(command -v java); eval "$(zygotectl env)"; zygotectl explain "$java" Slow.java)sh"));
  CHECK_THAT(after.err, contains("have it run $JAVA_HOME/bin/java"));
}

TEST_CASE("explain names a script that stands between zjava and the JDK") {
  const ZjavaRig rig(default_jdk());
  const std::string shim = rig.folder().write("shims/java", "#!/bin/sh\n", 0755);
  const Result result = run(in_shell(rig, "ZYGOTE_REQUIRE_FORK= PATH=$HOME/shims:$PATH zygotectl explain zjava Main"));
  CHECK_THAT(result.err, contains(concat("faster: have ", shim, " choose the JDK")));
}

TEST_CASE("zjava reports only to a private folder of its own user, and leaves out the options") {
  const ZjavaRig rig(default_jdk());
  const auto report_in = [&](const std::string& preparation) {
    return output_of(in_shell(rig, concat("rm -rf told; ", preparation, R"sh(
      ZYGOTE_EXPLAIN=$PWD/told zjava -Dpassword=sesame --version >/dev/null; find told/ -type f -exec cat {} +)sh")));
  };
  const std::string report = report_in("mkdir -m 700 told");
  CHECK_FALSE(report.empty());
  CHECK_THAT(report, !contains("sesame"));
  CHECK(report_in("mkdir -m 777 told").empty());
  CHECK(report_in("mkdir -m 700 target; ln -s target told").empty());
  if (::geteuid() != 0) return skip("giving a folder away needs root");
  CHECK(report_in("mkdir -m 700 told; chown 1900001 told").empty());
}

}  // namespace zygote::testing
