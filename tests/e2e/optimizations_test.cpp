// No optimization changes a program's result, so the other tests would pass without them. These cases check that each
// one takes place.

#include <csignal>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/paths.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr uint64_t kKilobytesPerMebibyte = 1024;

Arguments options_of_hot_method() {
  return {"-Xbatch", "--enable-native-access=ALL-UNNAMED", "-Djit.rig=" + fixture_file("libjit_rig.so")};
}

TEST_CASE("a template compiles with no profiling, unless an option is about the compilers") {
  const Jdk jdk = EACH_JDK();
  const auto [option, tier] = GENERATE(table<std::string, int>({{"-Xmx64m", 2}, {"-XX:+TieredCompilation", 4}}));
  if (sizeof(void*) < 8 && tier == 2) return skip("a 32-bit JVM's JIT is not held back");
  const TempDir folder;
  const Arguments settings{"--preload", folder.write("preload", "HotMethod"), "--", option};
  const Daemon daemon(jdk, with_fixtures(settings + options_of_hot_method()));
  CHECK_THAT(output_of(daemon.spawn("CompiledCode")), contains(concat(' ', tier, " 0 HotMethod.measure(")));
}

// HotSpot computes this size twice, and overruns the memory that it has allocated if the answer changes in between.
TEST_CASE("holding the JIT back changes neither the size of profiling data nor the highest tier that is shown") {
  const Jdk jdk = EACH_JDK();
  const TempDir folder;
  const Arguments settings{"--preload", folder.write("preload", "HotMethod"), "--"};
  const Daemon daemon(jdk, with_fixtures(settings + options_of_hot_method()));
  const std::string usual =
      output_of({.argv = Arguments{jdk.java()} + options_of_hot_method() + with_fixtures({"HotMethod"})});
  REQUIRE_THAT(usual, !contains("data 0"));
  CHECK(output_of(daemon.spawn("HotMethod")) == usual);
}

TEST_CASE("a child finds the code on its way to main compiled") {
  const Jdk jdk = default_jdk();
  const Daemon daemon(jdk, with_fixtures());
  Process client(daemon.spawn("Shortcuts", {"read"}));
  const std::string compiled = output_of({.argv = {jdk.tool("jcmd"), client.read_line(), "Compiler.codelist"}});
  // HotSpot raises its thresholds while the compiler is busy. Each rehearsal calls this method three times, which is
  // enough even then.
  CHECK_THAT(compiled, contains("zygote.internal.AppliedRequest.isAppending("));
}

TEST_CASE("a spare rehearses a request before it gets one") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const TempDir folder;
  // LeakSanitizer traces its own process at exit, which it cannot do while strace does.
  const Daemon daemon(default_jdk(), with_fixtures(),
                      {.argv = {"strace", "-Df", "--seccomp-bpf", "-e", "trace=getcwd", "-o", folder / "calls"},
                       .env = {{"LSAN_OPTIONS", "detect_leaks=0"}}});
  const pid_t spare = daemon.await_spares().front();
  // Only the repairs for a request ask for the working directory.
  const auto is_rehearsal = [](const std::string& line) { return line.find("getcwd(") != std::string::npos; };
  CHECK(wait_until([&] {
    const std::vector<int> threads = numbered_entries(concat("/proc/", spare, "/task"));
    return std::ranges::any_of(split(read_file(folder / "calls"), '\n'), [&](const std::string& line) {
      return is_rehearsal(line) && std::ranges::count(threads, std::stoi(line)) > 0;
    });
  }));
}

TEST_CASE("an app's start does not wake the JDK's cleaner") {
  const Daemon daemon(default_jdk(), with_fixtures());
  const pid_t spare = daemon.await_stopped_spares().front();
  const std::vector<int> threads = numbered_entries(concat("/proc/", spare, "/task"));
  const auto cleaner =
      std::ranges::find(threads, "Common-Cleaner", [](pid_t thread) { return proc_status(thread, "Name:"); });
  REQUIRE(cleaner != threads.end());
  const auto sleeps_when = [&](char state) {
    REQUIRE(wait_until([&] { return proc_status(*cleaner, "State:").starts_with(state); }));
    return std::stoi(proc_status(*cleaner, "voluntary_ctxt_switches:"));
  };
  const int before = sleeps_when('T');
  Process client(daemon.spawn("Shortcuts", {"read"}));
  REQUIRE(client.read_line() == concat(spare));
  CHECK(sleeps_when('S') <= before + 1);  // The daemon's SIGCONT wakes every thread once.
}

TEST_CASE("a template gives back the pages of its garbage") {
  const TempDir folder;
  const auto template_kb = [&](const std::string& preloaded) {
    const Daemon daemon(default_jdk(), with_fixtures({"--preload", folder.write("preload", preloaded), "--",
                                                      "-XX:+UseSerialGC", "-Xms192m", "-Xmn128m"}));
    return std::stoull(proc_status(daemon.status().template_pid, "RssAnon:"));
  };
  CHECK(template_kb("Shortcuts$Garbage") < template_kb("Shortcuts") + 16 * kKilobytesPerMebibyte);
}

TEST_CASE("a child's small blocks do not go into the holes of the template's malloc heap") {
  const TempDir folder;
  const Daemon daemon(default_jdk(), with_fixtures({"--preload", folder.write("preload", "Shortcuts$Holes")}));
  CHECK(std::stoi(output_of(daemon.spawn("Shortcuts", {"malloc"}))) < 100);
}

TEST_CASE("a spare serves the next request, and first copies the pages that the last app wrote") {
  const Daemon daemon(default_jdk(), with_fixtures({"--", "-XX:+UseSerialGC", "-Xms128m", "-Xmx128m"}));
  const pid_t next_spare = daemon.await_spares().at(1);
  const auto has_copied = [&] { return memory_use(next_spare).private_kb > 24 * kKilobytesPerMebibyte; };
  CHECK_FALSE(has_copied());

  output_of(daemon.spawn("Shortcuts", {"allocate", "24"}));
  CHECK(wait_until(has_copied));
  CHECK(Process(daemon.spawn("Shortcuts", {"read"})).read_line() == concat(next_spare));
}

TEST_CASE(
    "an app leaves the freeing of its memory to a second process, unless an unknown option may need a full shutdown") {
  const auto [option, helpers] = GENERATE(table<std::string, size_t>({{"-Xmx64m", 1}, {"-XX:+UseCondCardMark", 0}}));
  Daemon daemon(default_jdk(), with_fixtures({"--spares", "0", "--", option}));
  Process client(daemon.spawn("Shortcuts", {"read"}));
  const pid_t app = std::stoi(client.read_line());
  const size_t before = with_children(daemon.pid()).size();

  // The second process is the daemon's child too. A stopped daemon cannot reap it, so the test can count it.
  daemon.process().signal(SIGSTOP);
  REQUIRE(wait_until([&] { return is_stopped(daemon.pid()); }));
  client.write("x");
  CHECK(wait_until([&] { return has_ended(app); }));
  CHECK(with_children(daemon.pid()).size() == before + helpers);
  daemon.process().signal(SIGCONT);
  CHECK(client.wait().ok());
}

}  // namespace
}  // namespace zygote::testing
