// What a child sees of its process: each probe must print what it prints under java.

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <list>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {

TEST_CASE("paths resolve in the caller's directory") {
  const ZjavaRig& rig = EACH_RIG();
  const TempDir folder;
  for (const std::string name : {"first", "sëcond one"}) {
    folder.write(name + "/x.txt", name);
    CHECK_THAT(rig.compare({.argv = probe("Context.directory"), .cwd = folder / name}).out,
               contains("contents: " + name));
  }
}

TEST_CASE("a child and its subprocesses have the caller's environment and no other") {
  const ZjavaRig& rig = EACH_RIG();
  const TempDir folder;
  CHECK(rig.compare({.argv = probe("Context.environment"), .env = {{"X", "1"}, {"Y", "1"}}}).ok());
  CHECK_THAT(rig.compare({.argv = probe("Context.environment"), .env = {{"X", "2"}, {"ODD", "\xff=\n"}}}).out,
             contains("X=2"));

  folder.write("only-here", "#!/bin/sh\npwd; env | sort\n", 0755);
  Command command = rig.with_environment({.argv = probe("Context.subprocess", {"only-here"}), .cwd = "/usr"});
  *command.env["PATH"] += ":" + folder.path();
  CHECK(rig.compare(command).out.starts_with("/usr\n"));
}

TEST_CASE("arguments arrive as the same characters") {
  const ZjavaRig& rig = EACH_RIG();
  const Arguments arguments{"über", "", "two\nlines", "\xff\xfe", "@file", "*", "-version"};
  CHECK_THAT(rig.compare({.argv = probe("Context.arguments", arguments)}).out, contains("[252, 98, 101, 114]"));
}

TEST_CASE("properties, the machine, classes and threads look as they do under java") {
  const ZjavaRig& rig = EACH_RIG();
  for (const char* method : {"Context.properties", "Context.machine", "Context.threads", "Context.children"}) {
    CHECK(rig.compare({.argv = probe(method)}).ok());
  }
  const Arguments resources{"META-INF/MANIFEST.MF", "Probe.class", ""};
  CHECK(rig.compare({.argv = probe("Context.classes", resources)}).ok());
}

TEST_CASE("an application's property needs no template of its own and is gone from the next run") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const Arguments options{"-Dapp.mode=one", "-Dapp.flag", "-Dapp.mode=twö=2"};
  CHECK_THAT(rig.compare({.argv = options + probe("Context.properties")}).out, contains("app.mode: twö=2"));
  const std::string key = rig.templates().front().key;
  CHECK_THAT(rig.compare({.argv = probe("Context.properties")}).out, !contains("app.mode"));
  CHECK(rig.templates().front().key == key);
}

TEST_CASE("main may still set the properties that the JDK reads once") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const TempDir folder;
  CHECK_THAT(rig.compare({.argv = probe("Context.lateProperties", {folder.path()})}).out, contains("parallelism: 7"));
  CHECK_THAT(rig.compare({.argv = probe("Context.generatedNames")}).out, contains("$Proxy"));
}

TEST_CASE("the time zone follows TZ") {
  const ZjavaRig& rig = EACH_RIG();
  CHECK_THAT(rig.compare({.argv = probe("Context.timeZone"), .env = {{"TZ", "Asia/Tokyo"}}}).out, contains("09:00"));
  CHECK(rig.compare({.argv = probe("Context.timeZone"), .env = {{"TZ", "XYZ3"}}}).ok());
  CHECK(rig.compare({.argv = probe("Context.timeZone")}).ok());
}

TEST_CASE("pid, start time and CPU times are the child's own") {
  const ZjavaRig& rig = EACH_RIG();
  output_of(rig.zjava({.argv = probe("Context.launcher")}));  // the template is older than the next command
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const Command command{.argv = probe("Context.identity", {concat(now)})};
  const std::string facts = output_of(rig.zjava(command));
  CHECK_THAT(facts, !contains("false"));
  CHECK(facts == output_of(rig.java(command)));
}

TEST_CASE("the umask and ignored signals are the caller's") {
  const ZjavaRig& rig = EACH_RIG();
  const TempDir folder;
  const auto prepare = [] {
    ::umask(027);
    for (const int signal : {SIGINT, SIGHUP, SIGUSR1}) static_cast<void>(std::signal(signal, SIG_IGN));
  };
  CHECK(rig.compare({.argv = probe("Context.create", {folder / "new"}), .before_exec = prepare}).out ==
        "mode: rw-r-----\n");
  CHECK(rig.compare({.argv = probe("Context.kernel"), .before_exec = prepare}).ok());
  CHECK(rig.compare({.argv = probe("Context.kernel")}).ok());
}

TEST_CASE("the blocked signals are the caller's") {
  const auto block = [] {
    sigset_t signals{};
    for (const int signal : {SIGUSR1, SIGTERM, SIGALRM}) ::sigaddset(&signals, signal);
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  };
  const TempDir folder;
  const std::string mask = R"(java.nio.file.Files.readAllLines(java.nio.file.Path.of("/proc/thread-self/status"))
      .stream().filter(line -> line.startsWith("SigBlk")).findAny().get())";
  const Command command{
      .argv = {"-cp", compile(folder, "classes", {{"Mask.java", printing_class("Mask", mask)}}), "Mask"},
      .before_exec = block};
  CHECK(ZjavaRig::shared(default_jdk()).compare(command).out.ends_with("2204\n"));
}

TEST_CASE("a daemon's app gets its caller's umask, ignored signals, descriptors and environment") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  const UniqueFd file = open_file(rig.folder().write("inherited", "text"), O_RDONLY);
  const auto prepare = [] {
    ::umask(027);
    for (const int signal : {SIGINT, SIGHUP, SIGUSR1}) static_cast<void>(std::signal(signal, SIG_IGN));
  };
  for (const Arguments& arguments : {probe("Context.kernel"), probe("Context.environment"), probe("Context.threads"),
                                     probe("Context.read", {"/dev/fd/3", "/dev/fd/255"})}) {
    const Command command{.argv = arguments,
                          .env = {{"ODD", "\xff=\n"}},
                          .descriptors = {{3, file.get()}, {255, file.get()}},
                          .before_exec = prepare};
    CHECK(run(rig.spawn(command)) == Result{.out = output_of(rig.java(command))});
  }
}

TEST_CASE("descriptors beyond stdio keep their numbers") {
  const ZjavaRig& rig = EACH_RIG();
  const TempDir folder;
  const UniqueFd low = open_file(folder.write("low", "three"), O_RDONLY);
  const UniqueFd high = open_file(folder.write("high", "last"), O_RDONLY);
  CHECK(rig.compare({.argv = probe("Context.read", {"/dev/fd/3", "/dev/fd/63", "/dev/fd/255"}),
                     .descriptors = {{3, low.get()}, {63, low.get()}, {255, high.get()}}})
            .out.ends_with("/dev/fd/255: last\n"));
}

TEST_CASE("no random source repeats among siblings") {
  const Heat heat = GENERATE(Heat::kUntouched, Heat::kHot);
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK(), heat);
  const size_t children = heat == Heat::kHot ? 100 : 10;  // a cold child is slow to start the security providers
  std::multiset<std::string> lines;
  for (size_t child = 0; child < children; ++child) {
    for (const std::string& line : split(trim(output_of(rig.zjava({.argv = probe("Siblings.randoms")}))), '\n')) {
      lines.insert(line);
    }
  }
  CHECK(lines.size() >= children * 25);
  const auto repeated = std::adjacent_find(lines.begin(), lines.end());
  CHECK((repeated == lines.end() ? "" : *repeated).empty());
}

TEST_CASE("32 children read one open jar at once") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const Result expected = rig.compare({.argv = probe("Siblings.checksum")});
  REQUIRE(expected.ok());
  std::list<Process> children;
  for (int child = 0; child < 32; ++child) children.emplace_back(rig.zjava({.argv = probe("Siblings.checksum")}));
  for (Process& child : children) CHECK(child.wait() == expected);
}

// The cases below each need another template, and so come last.

TEST_CASE("the locale follows the environment, and options that the JDK reads at boot hold") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  CHECK_THAT(rig.compare({.argv = probe("Context.locale")}).out, contains("über"));
  CHECK_THAT(rig.compare({.argv = probe("Context.locale"), .env = {{"LC_ALL", "C"}}}).out, contains("?ber"));

  const Arguments options{"-Duser.language=de",
                          "-Duser.timezone=America/Lima",
                          "-Dfile.encoding=ISO-8859-15",
                          "-ea",
                          "-Xmx80m",
                          "-XX:+UseParallelGC",
                          "--add-exports",
                          "java.base/jdk.internal.misc=ALL-UNNAMED"};
  for (const char* method : {"Context.locale", "Context.timeZone", "Context.machine", "Context.properties"}) {
    CHECK(rig.compare({.argv = options + probe(method), .env = {{"TZ", "Asia/Tokyo"}, {"LD_LIBRARY_PATH", "/opt"}}})
              .ok());
  }
}

TEST_CASE("limits, nice and affinity are the caller's") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const auto confine = [cpu = static_cast<size_t>(::sched_getcpu())] {
    const rlimit files{.rlim_cur = 500, .rlim_max = 900};
    ::setrlimit(RLIMIT_NOFILE, &files);
    ::setpriority(PRIO_PROCESS, 0, 19);
    cpu_set_t one{};
    CPU_SET(cpu, &one);
    ::sched_setaffinity(0, sizeof one, &one);
  };
  CHECK_THAT(rig.compare({.argv = probe("Context.kernel"), .before_exec = confine}).out, contains("nice: 19"));
  CHECK_THAT(rig.compare({.argv = probe("Context.machine"), .before_exec = confine}).out, contains("processors: 1\n"));
}

}  // namespace zygote::testing
