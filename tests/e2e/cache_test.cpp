// A daemon with a cache saves its template, and restores it at its next start.

#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/daemon.h"
#include "tests/support/javac.h"
#include "tests/support/test.h"
#include "tests/support/time_namespace.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

// A cache, and the arguments of the daemons that use it.
struct CacheRig {
  explicit CacheRig(const std::string& preloaded, const Arguments& more = {}, Jdk chosen = default_jdk())
      : jdk(std::move(chosen)), arguments(with_fixtures({"--cache", folder / "cache", "--spares", "0"})) {
    if (!preloaded.empty()) arguments = arguments + Arguments{"--preload", folder.write("preload", preloaded)};
    arguments = arguments + more;
  }

  // Starts a daemon that must boot, and returns what its app prints.
  std::string boot(const Arguments& app, const Command& setting = {}) const {
    const Daemon daemon(jdk, arguments, setting);
    await_saves(daemon, 1);
    CHECK_THAT(daemon.log(), !contains("restored from"));
    return output_of(daemon.control(Arguments{"spawn"} + app));
  }

  std::string restore(const Arguments& app, const Command& setting = {}) const {
    const Daemon daemon(jdk, arguments, setting);
    CHECK_THAT(daemon.log(), contains("restored from"));
    return output_of(daemon.control(Arguments{"spawn"} + app));
  }

  static void await_saves(const Daemon& daemon, int count) {
    const auto is_about_save = [](const std::string& line) { return line.find(" save") != std::string::npos; };
    REQUIRE(wait_until([&] { return std::ranges::count_if(split(daemon.log(), '\n'), is_about_save) == count; }));
    REQUIRE_THAT(daemon.log(), !contains("cannot save"));
  }

  [[nodiscard]] std::string image() const {
    return std::string(trim(output_of({.argv = {"find", folder / "cache", "-name", "*.image"}})));
  }

  TempDir folder;
  Jdk jdk;
  Arguments arguments;
};

TEST_CASE("the collector, the compilers and threads work in the children of a restored template") {
  const Jdk jdk = EACH_JDK();
  // The JDKs take turns with the collectors. The soak tries each of them on one JDK.
  const std::string collector = jdk.release == 17   ? "-XX:+UseG1GC"
                                : jdk.release == 21 ? "-XX:+UseParallelGC"
                                                    : "-XX:+UseSerialGC";
  const CacheRig rig("", {"--", collector}, jdk);
  const std::string expected = rig.boot({"Exercise"});
  CHECK_THAT(expected, contains("collected: true") && contains("has a CPU time: true"));
  CHECK(rig.restore({"Exercise"}) == expected);
}

TEST_CASE("zjava thaws an image in its own process", "[arm]") {
  const TempDir folder;
  const Command command{
      .argv = Arguments{program("zjava")} + with_fixtures({"Saved", "Churn"}),
      .env = {{"PATH", default_jdk().home + "/bin"}, {"ZYGOTE_DIR", folder.path()}, {"ZYGOTE_REQUIRE_FORK", "1"}}};
  CHECK(output_of(command) == "collected in a second thread\n");
}

TEST_CASE("a restart and a killed template restore the image, and a reload boots afresh") {
  const CacheRig rig("Saved$Boot");
  const std::string first = rig.boot({"Saved", "Boot"});
  Daemon daemon(rig.jdk, rig.arguments);
  CHECK(output_of(daemon.spawn("Saved", {"Boot"})) == first);
  CHECK_THAT(output_of(daemon.spawn("Saved", {"CommandLine", "shown"})), contains("Saved CommandLine shown"));
  ::kill(daemon.status().template_pid, SIGKILL);
  CHECK(output_of(daemon.spawn("Saved", {"Boot"})) == first);

  output_of(daemon.control({"reload"}));
  const std::string second = output_of(daemon.spawn("Saved", {"Boot"}));
  CHECK(second != first);
  daemon.stop();  // It finishes the save first.
  CHECK(rig.restore({"Saved", "Boot"}) == second);
}

TEST_CASE("a restored template still notices a changed jar") {
  const TempDir folder;
  const auto install = [&](const std::string& text) {
    pack(compile(folder, text, {{"Edition.java", printing_class("Edition", concat('"', text, '"'))}}),
         folder / "app.jar");
  };
  install("old");
  CacheRig rig("Edition");
  rig.arguments.at(1) = folder / "app.jar";
  REQUIRE(rig.boot({"Edition"}) == "old\n");
  const Daemon daemon(rig.jdk, rig.arguments);
  REQUIRE_THAT(daemon.log(), contains("restored from"));
  install("new");
  CHECK(output_of(daemon.spawn("Edition")) == "new\n");
  CHECK_THAT(daemon.log(), contains("the image does not fit: " + folder / "app.jar has changed"));
}

TEST_CASE("a restored template watches a wildcard's folder that its image knows nothing of") {
  CacheRig rig("");
  const std::string empty = rig.folder.make_folder("empty");
  rig.arguments.at(1) = concat(fixture_classes("e2e"), ':', empty);
  rig.boot({"Probe", "echo"});
  rig.arguments.at(1) += "/*";
  const Daemon daemon(rig.jdk, rig.arguments);
  REQUIRE_THAT(daemon.log(), contains("restored from"));
  pack(compile(rig.folder, "classes", {{"Added.java", printing_class("Added", "1")}}), empty + "/added.jar");
  CHECK(output_of(daemon.spawn("Added")) == "1\n");
}

TEST_CASE("an image does not outlast a file that its preloaded code read or looked for, or its preload list") {
  const TempDir folder;
  const CacheRig rig("Saved$Setting", {"--", "-Dsetting=" + folder / "setting"}, EACH_JDK());
  CHECK(rig.boot({"Saved", "Setting"}) == "none");
  folder.write("setting", "one");
  CHECK(rig.boot({"Saved", "Setting"}) == "one");
  folder.write("setting", "one");
  CHECK(rig.restore({"Saved", "Setting"}) == "one");
  folder.write("setting", "two");
  CHECK(rig.boot({"Saved", "Setting"}) == "two");
  rig.folder.write("preload", "Saved$Boot");
  CHECK(rig.boot({"Saved", "Setting"}) == "two");
}

TEST_CASE("no image is saved if a file changes after the preloaded code has read it") {
  const TempDir folder;
  const CacheRig rig("Saved$Setting\nSaved$Edit", {"--", "-Dsetting=" + folder.write("setting", "one")});
  const Daemon daemon(rig.jdk, rig.arguments);
  CHECK(wait_until([&] { return daemon.log().find(" save") != std::string::npos; }));
  CHECK_THAT(daemon.log(), contains("cannot save") && contains("/setting has changed"));
}

TEST_CASE("timers and the collector's periodic work go on under an earlier and a later clock") {
  using namespace std::chrono_literals;
  if (!may_make_namespaces()) return skip("a time namespace needs root");
  const CacheRig rig("Saved$Timer", {"--", "-XX:+UseG1GC", "-XX:G1PeriodicGCInterval=400"}, EACH_JDK());
  const std::string expected = "forward: true\npaced: true\n";
  CHECK(rig.boot({"Saved", "Timer"}, {.before_exec = with_clock_at(1'000'000s)}) == expected);
  CHECK(rig.restore({"Saved", "Timer"}, {.before_exec = with_clock_at(1s)}) == expected);
  CHECK(rig.restore({"Saved", "Timer"}, {.before_exec = with_clock_at(9'000'000s)}) == expected);
}

TEST_CASE("a large block of malloc's can grow after a restore") {
  const CacheRig rig("Saved$Block");
  CHECK(rig.boot({"Saved", "Block"}) == "7 9");
  CHECK(rig.restore({"Saved", "Block"}) == "7 9");
}

TEST_CASE("a library that is not the JDK's gets its anonymous memory back as such, and the JVM's is mapped") {
  const TempDir folder;
  const std::string config =
      folder.write("zygote.json", concat(R"({"native_libraries": [")", fixture_file("libvendor.so"), "\"]}"));
  const CacheRig rig("", {"--config", config});
  const std::string expected = rig.boot({"Vendor"});
  CHECK(rig.restore({"Vendor"}) == expected);
  const Daemon daemon(rig.jdk, rig.arguments);
  const auto is_saved_code = [](const std::string& line) {
    return line.ends_with(".image") && line.find(" rwxp ") != std::string::npos;
  };
  CHECK(std::ranges::any_of(split(read_file(concat("/proc/", daemon.status().template_pid, "/maps")), '\n'),
                            is_saved_code));
}

TEST_CASE("zygotectl builds a warm image ahead of time, and says what it holds") {
  CacheRig rig("");
  const std::string config = rig.folder.write(
      "zygote.json", concat(R"({"cache": "cache", "class_path": [")", fixture_jar("e2e"), R"("], "java_home": ")",
                            rig.jdk.home, R"(", "warm_up": "Probe echo warm", "warm_up_rounds": 3})"));
  const Result built = run({.argv = {program("zygotectl"), "image", "--config", config}});
  CHECK(built.ok());
  CHECK_THAT(built.err,
             contains("warming up: round 1") && contains("comparing a warm child") && contains("saved the image"));
  CHECK_THAT(output_of({.argv = {program("zygotectl"), "image", "--show", rig.image()}}),
             contains("yes") && contains(fixture_jar("e2e")) && contains("libc.so.6"));

  const Daemon daemon(rig.jdk, {"--config", config});
  CHECK_THAT(daemon.log(), contains("restored from") && !contains("warming up") && !contains("comparing"));
  CHECK(output_of(daemon.spawn("Probe", {"echo", "served"})) == "[served]\n");

  CHECK_THAT(run({.argv = {program("zygotectl"), "image", "--show", config}}).err, contains("is not a whole image"));
  CHECK_THAT(run({.argv = {program("zygotectl"), "image", "--config", rig.folder.write("none.json", "{}")}}).err,
             contains("--cache"));
}

TEST_CASE("a daemon serves whatever has become of its cache") {
  const CacheRig rig("");
  rig.boot({"Probe", "echo"});
  std::filesystem::resize_file(rig.image(), 100'000);
  CHECK(rig.boot({"Probe", "echo", "served"}) == "[served]\n");

  REQUIRE(::chmod((rig.folder / "cache").c_str(), 0777) == 0);
  const Daemon daemon(rig.jdk, rig.arguments);
  CHECK(wait_until([&] { return daemon.log().find("cannot save an image") != std::string::npos; }));
  CHECK_THAT(daemon.log(), contains("others can write to it") && !contains("restored from"));
  CHECK(output_of(daemon.spawn("Probe", {"echo", "served"})) == "[served]\n");
}

}  // namespace
}  // namespace zygote::testing
