// What an app learns about its own process and VM, and what is still done when they end.

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

Arguments own_process(const Arguments& arguments) {
  return Arguments{"-cp", fixture_jar("probes"), "OwnProcess"} + arguments;
}

Jdk link_runtime(const Jdk& jdk, const TempDir& folder, const Arguments& options = {}) {
  output_of(
      {.argv = Arguments{jdk.tool("jlink"), "--add-modules", "java.base", "--output", folder / "image"} + options});
  return {.release = jdk.release, .home = folder / "image"};
}

TEST_CASE("an app's command is java's, and starts another VM") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig& rig = ZjavaRig::shared(jdk);
  CHECK_THAT(rig.compare({.argv = own_process({"info", "two words"})}).out, contains("/bin/java]"));
  CHECK(rig.compare({.argv = own_process({"info", "", std::string(5000, 'x')})}).ok());
  for (const std::string way : {"again", "exe"}) {
    CHECK(rig.compare({.argv = Arguments{"-Dword=kept"} + own_process({way})}).out.ends_with(" kept\n"));
  }
}

TEST_CASE("an app's program is still its java after the app has ended") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  const std::string script = R"sh(program=$(readlink /proc/$PPID/exe)
    (while kill -0 $PPID 2>/dev/null; do sleep 0.01; done; "$program" --version) &)sh";
  CHECK_THAT(rig.compare({.argv = probe("Lifecycle.shell", {script})}).out, contains("Runtime Environment"));
}

TEST_CASE("another user's process cannot choose the java that the template's program runs") {
  if (getuid() != 0) return skip("needs root");
  const TempDir folder;
  std::filesystem::permissions(folder.path(), std::filesystem::perms::others_exec, std::filesystem::perm_options::add);
  folder.write("bin/java", "#!/bin/sh\necho forged\n", 0755);
  const std::string library = folder.make_folder("lib/server") + "/libjvm.so";
  output_of({.argv = {"c++", "-shared", "-xc++", "/dev/null", "-o", library}});
  std::filesystem::copy("/bin/sh", folder / "zygote-template");
  Process impostor({.argv = {folder / "zygote-template", "-c", "echo ready; kill -STOP $$"},
                    .env = {{"LD_PRELOAD", library}},
                    .account = Account{.uid = 65534, .gid = 65534}});
  impostor.read_line();
  REQUIRE_THAT(read_file(concat("/proc/", impostor.pid(), "/maps")), contains(library));
  const std::filesystem::path installation = std::filesystem::path(program("zygoted")).parent_path().parent_path();
  const Command run_again{.argv = {installation / "lib/zygote/zygote-template", "-version"},
                          .env = {{"PATH", folder / "bin"}}};
  CHECK(run(run_again).out != "forged\n");
}

TEST_CASE("a daemon's app starts another VM with its own JDK, options and class path") {
  const Jdk jdk = EACH_JDK();
  const Daemon daemon(jdk, {"-cp", fixture_jar("probes"), "--", "-Dword=kept"});
  const std::string expected = output_of({.argv = Arguments{jdk.java(), "-Dword=kept"} + own_process({"home"})});
  for (const std::string way : {"again", "exe"}) {
    Command command = daemon.spawn("OwnProcess", {way});
    command.env = {{"PATH", "/nowhere"}, {"JAVA_HOME", std::nullopt}};
    CHECK(run(command) == Result{.out = expected});
  }
}

TEST_CASE("an app starts with its request, in its own eyes and in its siblings'") {
  const Jdk jdk = EACH_JDK();
  const Daemon daemon(jdk, {"-cp", fixture_jar("probes")});
  const auto start_in = [](const std::string& line) { return parse_integer<int64_t>(split(line, ' ').at(1)).value(); };
  daemon.await_spares();
  const std::string earlier = output_of({.argv = Arguments{jdk.java()} + own_process({"start"})});

  Process app(daemon.spawn("OwnProcess", {"start"}));
  const std::string line = app.read_line();
  CHECK(start_in(line) > start_in(earlier));
  CHECK(line.ends_with(" true"));
  const std::string pid = split(line, ' ').front();
  CHECK(output_of(daemon.spawn("OwnProcess", {"start-of", pid})) == line + "\n");
  CHECK(output_of(daemon.spawn("OwnProcess", {"destroy", pid})) == "true\n");
  CHECK(app.wait().exit_code() == 128 + SIGTERM);
}

TEST_CASE("the times of collections and VM.uptime count from the app's start") {
  const Jdk jdk = EACH_JDK();
  const std::string collector = GENERATE("-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC");
  const Daemon daemon(jdk, {"-cp", fixture_jar("probes"), "--", collector});
  CHECK(run(daemon.spawn("OwnProcess", {"clock"})) == Result{.out = "within the uptime\n"});
}

TEST_CASE("a thread dump gives the ids of the app's threads, the VM's own included") {
  const Jdk jdk = EACH_JDK();
  const Daemon daemon(jdk, {"-cp", fixture_jar("probes"), "--", "-XX:+UseG1GC"});
  Process app(daemon.spawn("OwnProcess", {"start"}));
  const std::string pid = split(app.read_line(), ' ').front();
  const std::string dump = output_of({.argv = {jdk.tool("jstack"), pid}});
  for (const std::string name : {"main", "VM Thread", "GC Thread#0", "G1 Service"}) {
    const size_t line = dump.find(concat("\n\"", name, '"'));
    REQUIRE(line != std::string::npos);
    const int id = std::stoi(dump.substr(dump.find(" nid=", line) + 5, 12), nullptr, 0);
    CHECK(try_read_file(concat("/proc/", pid, "/task/", id, "/comm")) == (name == "main" ? "java" : name) + "\n");
  }
}

TEST_CASE("an ordinary app skips the VM's shutdown") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const TempDir folder;
  const Daemon daemon(EACH_JDK(), {"-cp", fixture_jar("probes")},
                      {.argv = {"strace", "-Df", "--seccomp-bpf", "-e", "trace=clone", "-o", folder / "calls"}});
  output_of(daemon.spawn("OwnProcess", {"info"}));
  // Only on that way out does it leave its memory to another process.
  CHECK(wait_until([&] { return read_file(folder / "calls").find("CLONE_VM|CLONE_PARENT|") != std::string::npos; }));
}

TEST_CASE("a library in the runtime's own folder has its destructor run") {
  const TempDir folder;
  const Jdk image = link_runtime(EACH_JDK(), folder);
  std::filesystem::copy(fixture_file("libfarewell.so"), image.home + "/lib");
  const std::string source = "class Load { public static void main(String[] a) { System.loadLibrary(\"farewell\"); } }";
  const std::string classes = compile(folder, "classes", {{"Load.java", source}});
  CHECK(ZjavaRig(image).compare({.argv = {"--enable-native-access=ALL-UNNAMED", "-cp", classes, "Load"}}).out ==
        "farewell\n");
}

TEST_CASE("an option that is built into the runtime has its say at exit") {
  const TempDir folder;
  const Jdk image = link_runtime(default_jdk(), folder,
                                 {"--add-options=-XX:+UnlockDiagnosticVMOptions -XX:+PrintStringTableStatistics"});
  const Daemon daemon(image, {"-cp", compile(folder, "classes", {{"Hi.java", printing_class("Hi", "1")}})});
  CHECK_THAT(output_of(daemon.spawn("Hi")), contains("StringTable statistics"));
}

TEST_CASE("a log that the app turned on gets its last lines") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  CHECK_THAT(output_of(rig.zjava({.argv = own_process({"exit-log"})})), contains("Heap"));
}

TEST_CASE("an exit handler that a foreign call registered is run") {
  const Jdk jdk = EACH_JDK();
  if (jdk.release < 22) return skip("foreign calls are final only from JDK 22 on");
  const TempDir folder;
  const std::string source = folder.write("Handler.java", R"(
    import java.lang.foreign.*;
    class Handler {
      public static void main(String[] a) throws Throwable {
        SymbolLookup c = SymbolLookup.libraryLookup("libc.so.6", Arena.global());
        var type = FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.ADDRESS);
        Linker.nativeLinker().downcallHandle(c.findOrThrow("__cxa_atexit"), type)
            .invoke(c.findOrThrow("puts"), Arena.global().allocateFrom("handled"), MemorySegment.NULL);
      }
    })");
  output_of({.argv = {jdk.tool("javac"), source}});
  CHECK(ZjavaRig::shared(jdk)
            .compare({.argv = {"--enable-native-access=ALL-UNNAMED", "-cp", folder.path(), "Handler"}})
            .out == "handled\n");
}

TEST_CASE("signals that arrive while an app's threads are being revived do no harm") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  Command command = rig.zjava({.argv = probe("Context.launcher")});
  output_of(command);
  // The JVM has a handler for SIGPIPE, which does nothing.
  command.before_exec = [] { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); };
  for (int attempt = 0; attempt < 30; ++attempt) {
    Process app(command);
    while (app.running()) app.signal(SIGPIPE);
    REQUIRE(app.wait() == Result{.out = "forked\n"});
  }
}

TEST_CASE("the warm-up of a jar has what the manifest grants, and only -jar gets it") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir folder;
  const std::string expression = R"(Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null) + " "
      + String.class.getDeclaredField("value").trySetAccessible())";
  const std::string jar =
      pack(compile(folder, "classes", {{"Peek.java", printing_class("Peek", expression)}}), folder / "peek.jar",
           "Main-Class: Peek\nAdd-Opens: java.base/java.lang\n"
           "Add-Exports: nonsense no.such/module java.base/no.such.package java.base/jdk.internal.misc\n");
  rig.configure(concat(R"({"warm_ups": {")", jar, R"(": "Peek"}})"));
  CHECK(rig.compare({.argv = {"-jar", jar}}) == Result{.out = "true true\n"});
  CHECK_THAT(run(rig.zjava({.argv = {"-cp", jar, "Peek"}})).err, contains("IllegalAccessException"));
}

}  // namespace
}  // namespace zygote::testing
