// Profiles, which change no result, and warm-ups, which are refused if they do.

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/javac.h"
#include "tests/support/test.h"
#include "tests/support/tools.h"

namespace zygote::testing {
namespace {

Result record(const Jdk& jdk, const std::string& profile, const Arguments& arguments) {
  return run({.argv = Arguments{program("zygotectl"), "record", "--output", profile, "--"} + with_fixtures(arguments),
              .env = {{"PATH", jdk.home + "/bin"}}});
}

bool has_usual_policy(const Jdk& jdk, Process& client) {
  const std::string flags =
      output_of({.argv = {jdk.tool("jcmd"), split(client.out(), '\n').front(), "VM.flags", "-all"}});
  const auto is = [&flags](const char* flag, int value) {
    return split(flags.substr(flags.find(flag)), '\n').front().find(concat("= ", value, ' ')) != std::string::npos;
  };
  return is(" Tier3DelayOn ", 5) && is(" Tier2BackedgeNotifyFreqLog ", 14);
}

TEST_CASE("a recorded profile loads an application's classes and initializes none") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  const std::string profile = folder / "profile";
  const Result recorded = record(jdk, profile, {"Tally", "show"});
  CHECK(recorded.exit_code() == 3);
  CHECK(read_file(profile).starts_with("# zygote profile 2\n"));

  const Daemon daemon(jdk, with_fixtures({"--profile", profile}));
  CHECK(daemon.status().preloaded_classes > 0);
  CHECK(output_of(daemon.spawn("Witness")) == "class Tally, initialized: null\n");
  CHECK(run(daemon.spawn("Tally", {"show"})) == recorded);
}

TEST_CASE("code that was compiled ahead initializes each class when java does", "[arm]") {
  const Jdk jdk = EACH_JDK();
  const Arguments options = GENERATE(Arguments{}, Arguments{"-XX:TieredStopAtLevel=1"});
  const TempDir folder;
  const std::string profile = folder / "profile";
  const Result recorded = record(jdk, profile, {"Initializers"});
  REQUIRE_THAT(recorded.out, contains("others saw [2, 2, 2]"));

  const Daemon daemon(jdk, with_fixtures(Arguments{"--profile", profile, "--"} + options));
  CHECK(run(daemon.spawn("Initializers")) == recorded);
  if (sizeof(void*) < 8) return skip("a 32-bit JVM's template compiles nothing ahead");
  const std::string compiled = output_of(daemon.spawn("CompiledCode"));
  for (const char* method : {"Initializers.create(", "Initializers.literal(", "Initializers$Slow.get("}) {
    CHECK_THAT(compiled, contains(method));
  }
}

TEST_CASE("properties that main sets take effect, though the profile has the classes that read them") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  const std::string profile = folder / "profile";
  const Result recorded = record(jdk, profile, {"Settings", folder.path()});
  CHECK_THAT(recorded.out,
             contains("parallelism 7\n") && contains("Asia/Tokyo") && !contains("Donnerstag") && !contains("has IPv6"));
  CHECK_THAT(recorded.err, contains("logged once\n"));

  const Daemon daemon(jdk, with_fixtures({"--profile", profile}));
  CHECK_THAT(daemon.log(), contains("warming up the JDK"));
  CHECK(run(daemon.spawn("Settings", {folder.path()})) == recorded);
}

TEST_CASE("a daemon learns from its children, and keeps what it learned") {
  const TempDir folder;
  const Arguments arguments = with_fixtures({"--learn", "--profile", folder / "profile"});
  Daemon daemon(default_jdk(), arguments);
  CHECK(daemon.status().preloaded_classes == 0);
  output_of(daemon.spawn("Draws"));
  daemon.wait_until_ready();
  const uint64_t learned = daemon.status().preloaded_classes;
  CHECK(learned > 50);

  for (int run = 0; run < 4; ++run) output_of(daemon.spawn("Draws"));
  CHECK(daemon.status().template_boots == 2);
  daemon.stop();
  CHECK(Daemon(default_jdk(), arguments).status().preloaded_classes >= learned);
}

TEST_CASE("the compilers' usual policy returns to a child, and a user's option keeps it all along") {
  const Jdk jdk = EACH_JDK();
  const bool has_option = GENERATE(false, true);
  const Daemon daemon(jdk, with_fixtures({"--", has_option ? "-XX:+TieredCompilation" : "-Xmx64m"}));
  Process client(daemon.spawn("Probe", {"wait"}));
  client.read_line();
  CHECK((has_option ? has_usual_policy(jdk, client) : wait_until([&] { return has_usual_policy(jdk, client); })));
}

TEST_CASE("the JDK is not warmed up if an option would pass the profiles of that on to C2") {
  const Jdk jdk = default_jdk();
  const TempDir folder;
  record(jdk, folder / "profile", {"Settings", folder.path()});
  const auto log_with = [&](const std::string& option) {
    return Daemon(jdk, with_fixtures({"--profile", folder / "profile", "--", option})).log();
  };
  CHECK_THAT(log_with("-XX:CICompilerCount=2"), !contains("warming up the JDK"));
  CHECK_THAT(log_with("-XX:TieredStopAtLevel=1"), contains("warming up the JDK"));
}

TEST_CASE("a method that the template compiled is profiled before C2 gets it") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  record(jdk, folder / "profile", {"Settings", folder.path()});
  const Daemon daemon(jdk, with_fixtures({"--profile", folder / "profile"}));
  Process client(daemon.spawn("Pipeline"));
  client.read_line();
  const auto ask = [&](const Arguments& command) {
    return output_of({.argv = Arguments{jdk.tool("jcmd"), split(client.out(), '\n').front()} + command});
  };
  // It holds nothing but a call, which makes tier 2 think that it needs no profile.
  const std::string method = "java.util.stream.ReduceOps$3ReducingSink";
  REQUIRE_THAT(ask({"Compiler.codelist"}), contains(concat(" 2 0 ", method, ".accept(")));
  REQUIRE(wait_until([&] { return has_usual_policy(jdk, client); }));

  ask({"VM.log", "what=jit+compilation=debug", "output=" + folder / "log"});
  client.write("x");
  std::string log;
  REQUIRE(wait_until([&] { return (log = read_file(folder / "log")).find(method + "::accept") != std::string::npos; }));
  const std::string before_name(trim(log.substr(0, log.find(method + "::accept"))));
  CHECK(before_name.back() == '3');
}

TEST_CASE("a method that was compiled ahead reaches C2 after about as many calls as under java") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  const std::string profile = folder.write("profile", "# zygote profile 2\nCompilations step(I)I\n");
  const Daemon daemon(jdk, with_fixtures({"--profile", profile, "--", "-Xbatch"}));
  // HotSpot gives C2 a method after 5000 profiled calls, and looks at the count once in 1024.
  Process client(daemon.spawn("Compilations", {"call", "7500"}));
  const Command list_code{.argv = {jdk.tool("jcmd"), client.read_line(), "Compiler.codelist"}};
  REQUIRE_THAT(output_of(list_code), contains(" 2 0 Compilations.step("));
  REQUIRE(wait_until([&] { return has_usual_policy(jdk, client); }));

  client.write("x");
  client.read_line();
  CHECK_THAT(output_of(list_code), contains(" 4 0 Compilations.step("));
}

TEST_CASE("a hot method of the JDK is profiled soon after the app has started") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  record(jdk, folder / "profile", {"Settings", folder.path()});
  const Daemon daemon(jdk, with_fixtures({"--profile", folder / "profile", "--", "-Xbatch"}));
  Process client(daemon.spawn("Compilations", {"jdk", "300"}));
  const Command list_code{.argv = {jdk.tool("jcmd"), client.read_line(), "Compiler.codelist"}};
  REQUIRE_THAT(output_of(list_code), contains(" 2 0 java.nio.Buffer.position(I)"));
  REQUIRE(wait_until([&] { return has_usual_policy(jdk, client); }));

  client.write("x");
  client.read_line();
  CHECK_THAT(output_of(list_code), contains(" 3 0 java.nio.Buffer.position(I)"));
}

TEST_CASE("the template's compiled code does not bring the app's first collection closer") {
  const Jdk jdk = EACH_JDK();
  if (jdk.release == 17) return skip("JDK 17 frees compiled code without a collection");
  const TempDir folder;
  record(jdk, folder / "profile", {"Settings", folder.path()});
  // HotSpot collects once the code has grown by 3% of the cache. Nothing else fills up before that.
  const Arguments options{"-XX:ReservedCodeCacheSize=200m",
                          "-XX:SweeperThreshold=3",
                          "-XX:+UseSerialGC",
                          "-Xmn200m",
                          "-XX:MetaspaceSize=200m",
                          "-Xbatch"};
  const Daemon daemon(jdk, with_fixtures(Arguments{"--profile", folder / "profile", "--"} + options));
  const Command java{.argv = Arguments{jdk.java()} + options + with_fixtures({"Compilations", "fill"})};
  CHECK(std::stoull(output_of(daemon.spawn("Compilations", {"fill"}))) >= std::stoull(output_of(java)));
}

TEST_CASE("a recompiled folder takes effect at once, though its classes were preloaded") {
  const TempDir folder;
  const auto compile_word = [&folder](const std::string& word) {
    return compile(folder, "classes", {{"Word.java", printing_class("Word", concat('"', word, '"'))}});
  };
  const Daemon daemon(default_jdk(), {"-cp", compile_word("old"), "--preload", folder.write("preload", "Word")});
  CHECK(output_of(daemon.spawn("Word")) == "old\n");
  compile_word("new");
  CHECK(output_of(daemon.spawn("Word")) == "new\n");
}

TEST_CASE("links that form cycles in a watched folder do not hold up the boot") {
  const TempDir folder;
  const std::string modules = folder.make_folder("modules");
  for (const char* name : {"/one", "/two"}) std::filesystem::create_directory_symlink(".", modules + name);
  const std::string classes = compile(folder, "classes", {{"Lister.java", R"(class Lister {
    static { Lister.class.getResource("modules"); }
    public static void main(String[] arguments) { System.out.print("ran"); } })"}});
  const Daemon daemon(default_jdk(),
                      {"-cp", concat(classes, ':', folder.path()), "--preload", folder.write("preload", "Lister")});
  CHECK(output_of(daemon.spawn("Lister")) == "ran");
}

TEST_CASE("a template that has warmed up javac compiles as javac does") {
  const Jdk jdk = default_jdk();
  const Daemon daemon(jdk, {"--javac"});
  CHECK_THAT(daemon.log(), contains("warming up javac"));
  const Workspace workspace;
  workspace.folder().write("Wrong.java", "class Wrong { int number = \"text\"; }");
  for (const char* source : {"Inventory.java", "Wrong.java"}) {
    const auto outcome_of = [&](const Arguments& javac) {
      const Result result = run({.argv = javac + Arguments{"-d", "out", source}, .cwd = workspace.folder().path()});
      return concat(result.exit_code(), result.out, result.err, workspace.take_output());
    };
    CHECK(outcome_of(daemon.spawn("com.sun.tools.javac.Main").argv) == outcome_of({jdk.tool("javac")}));
  }
}

TEST_CASE("a daemon that is stopped while it warms up javac leaves no file behind") {
  const TempDir sockets;
  const TempDir temporary;
  Process daemon({.argv = {program("zygoted"), "--socket", sockets / "s", "--java-home", default_jdk().home, "--javac"},
                  .env = {{"TMPDIR", temporary.path()}}});
  REQUIRE(wait_until(
      [&] { return std::distance(std::filesystem::recursive_directory_iterator(temporary.path()), {}) > 1; }));
  daemon.signal(SIGTERM);
  CHECK(daemon.wait().ok());
  CHECK(std::filesystem::is_empty(temporary.path()));
}

TEST_CASE("a warm child has the warm-up's statics, and none of its hooks, thread numbers or files to delete") {
  const TempDir folder;
  const Daemon daemon(EACH_JDK(), with_fixtures({"--warm-up", concat("Tally \"", folder / "a file", '"'),
                                                 "--warm-up-rounds", "5", "--warm-up-trust", "full"}));
  CHECK_THAT(daemon.log(), contains("warming up: round 1 of at most 5"));
  const std::string file = folder.write("a file", "");
  const Result result = run(daemon.spawn("Tally", {"show"}));
  CHECK(result.out == "Thread-1\nrun 6\nhook\n");
  CHECK(result.exit_code() == 3);
  CHECK(std::filesystem::exists(file));
}

TEST_CASE("a warm-up that cannot be trusted is refused") {
  const auto [command, reason] = GENERATE(
      table<std::string, std::string>({{"Tally show", "from line 2:\n  exact: run 1\n  exact: hook\n  warm:  run 4\n"},
                                       {"Tally late-hook", "round 3 of the warm-up added 2 shutdown hooks"},
                                       {"Tally throw", "IllegalStateException: cold feet"},
                                       {"Tally elsewhere", "from a thread other than main"},
                                       {"Missing", "Could not find or load main class Missing"}}));
  const Result result = failed_boot(default_jdk(), with_fixtures({"--warm-up", command, "--warm-up-rounds", "3"}));
  CHECK(result.exit_code() == 1);
  CHECK_THAT(result.err, contains(reason));
}

TEST_CASE("Rhino's shell, which keeps its scripts in a static, is refused with the difference") {
  const std::vector<Tool> tools = workload_tools();
  const Tool& rhino = *std::ranges::find(tools, "rhino", &Tool::name);
  if (!rhino.installed) return skip("needs the package rhino");
  const TempDir folder;
  const std::string command = concat(rhino.command.front(), ' ', folder.write("a.js", "print('once')"));
  const Result result =
      failed_boot(default_jdk(), {"-cp", rhino.class_path, "--warm-up", command, "--warm-up-rounds", "3"});
  CHECK(result.exit_code() == 1);
  CHECK_THAT(result.err, contains("exact: (nothing more)\n  warm:  once\n  warm:  once\n  warm:  once"));
}

}  // namespace
}  // namespace zygote::testing
