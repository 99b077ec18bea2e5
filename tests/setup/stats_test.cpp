// `zygotectl stats` counts each program's calls, within bounds.

#include <filesystem>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"
#include "protocol/image/call_log.h"
#include "tests/setup/session.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

std::string only_log(const ZjavaRig& rig) {
  const std::vector<std::string> names = folder_entries(rig.folder() / "stats");
  REQUIRE(names.size() == 1);
  return rig.folder() / "stats/" + names.front();
}

// Returns a command whose calls all miss, in a millisecond each, since its `java` is a script that does nothing.
Command with_idle_java(const ZjavaRig& rig, const std::string& script) {
  rig.folder().write("idle/java", "#!/bin/sh\n", 0755);
  return in_shell(rig, "unset ZYGOTE_REQUIRE_FORK; PATH=$HOME/idle:$PATH\n" + script);
}

}  // namespace

TEST_CASE("stats shows hits, misses by reason, times and disk") {
  const ZjavaRig rig(EACH_JDK());
  const Command command{.argv = probe("Context.launcher")};
  REQUIRE(output_of(rig.unforced(command)) == "java\n");
  CHECK(statistics_of(rig, "Probe").at("saved_ms").is_null());
  for (int call = 0; call < 3; ++call) REQUIRE(output_of(rig.zjava(command)) == "forked\n");
  for (int call = 0; call < 2; ++call) output_of(rig.unforced({.argv = Arguments{"-Xrs"} + command.argv}));

  const nlohmann::json probe = statistics_of(rig, "Probe");
  CAPTURE(probe.dump());
  CHECK(probe.at("calls") == 6);
  CHECK(probe.at("hits") == 3);
  CHECK(probe.at("misses") == 3);
  CHECK(probe.at("reasons").at(0).at("misses") == 2);
  CHECK_THAT(probe.at("reasons").at(0).at("reason").get<std::string>(), contains("-Xrs"));
  CHECK(probe.at("reasons").at(1) == nlohmann::json{{"reason", "it has no image yet"}, {"misses", 1}});
  CHECK(probe.at("java_runs") == 1);
  CHECK(probe.at("zjava_runs") == 3);
  const double plain = probe.at("java_ms");
  const double restored = probe.at("zjava_ms");
  CHECK(plain > 0);
  CHECK(restored > 0);
  CHECK(std::abs(probe.at("saved_ms").get<double>() - 3 * (plain - restored)) < 0.01);
  CHECK(probe.at("disk_kb") > 1000);
  CHECK_THAT(output_of(rig.control({"stats"})), contains("\nProbe    6      3     3  "));

  output_of(rig.control({"stats", "--zero"}));
  CHECK(nlohmann::json::parse(output_of(rig.control({"stats", "--json"}))).at("programs").empty());
}

TEST_CASE("a run is timed once however it ends, and cannot see the agent that times it") {
  const ZjavaRig rig(default_jdk());
  const std::string classes = compile(rig.folder(), "classes", {{"Ends.java", R"(public class Ends {
      public static void main(String[] a) {
        System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
        if (a[0].equals("exit")) System.exit(3);
        if (a[0].equals("halt")) Runtime.getRuntime().halt(4);
        if (a[0].equals("throw")) throw new Error();
        if (a[0].equals("hook")) Runtime.getRuntime().addShutdownHook(new Thread());
      }
    })"}});
  CHECK(run(rig.unforced({.argv = {"-cp", classes, "Ends", "exit"}})) == Result{.out = "[]\n", .wait_status = 3 << 8});
  for (const char* ending : {"return", "exit", "halt", "throw", "hook"}) {
    CHECK(rig.compare({.argv = {"-cp", classes, "Ends", ending}}).out == "[]\n");
  }
  CHECK(statistics_of(rig, "Ends").at("java_runs") == 1);
  CHECK(statistics_of(rig, "Ends").at("zjava_runs") == 5);
}

TEST_CASE("calls at the same time are all counted") {
  const ZjavaRig rig(default_jdk());
  output_of(with_idle_java(rig, "for call in $(seq 40); do zjava Main & done; wait"));
  CHECK(statistics_of(rig, "Main").at("calls") == 40);
}

TEST_CASE("a command that zjava leaves to java still has its program's name") {
  const ZjavaRig rig(default_jdk());
  output_of(with_idle_java(rig, R"sh(
    zjava -cp lib.jar --add-opens a/b=c -Dx=y a.Main word
    zjava -jar -Xmx1g lib/tool-1.2.jar
    zjava --module=m/a.Main
    zjava -jar /tmp/booter123456789.jar; zjava -jar /tmp/booter20270102100000_3.jar
    zjava $'\e[2J\nx'
    zjava -version)sh"));
  for (const char* name : {"a.Main", "tool-1.2.jar", "m/a.Main", "\\x1b[2J", "java"}) {
    CHECK(statistics_of(rig, name).at("calls") == 1);
  }
  CHECK(statistics_of(rig, "booter*.jar").at("calls") == 2);
}

TEST_CASE("a log that is full is shortened and keeps its totals, and a damaged one starts anew") {
  const ZjavaRig rig(default_jdk());
  const Command call = with_idle_java(rig, "zjava Main");
  output_of(call);
  const std::string log = only_log(rig);
  std::string lines = "damaged\nhit\t9223372036854775807\t0\tkey\n";
  int64_t rounds = 0;
  for (; lines.size() <= kLargestCallLog / 2; ++rounds) {
    lines += concat("hit\t1\t0\tkey\nmiss\t1\t0\treason ", rounds, "\nplain\t1\t5000\t\nrestored\t1\t2000\t\n");
  }
  replace_file(log, lines);
  output_of(call);
  CHECK(std::filesystem::file_size(log) < 1000);
  const nlohmann::json main = statistics_of(rig, "Main");
  CHECK(main.at("hits") == rounds);
  CHECK(main.at("misses") == rounds + 1);
  CHECK(main.at("reasons").at(0).at("reason") == "other reasons");
  CHECK(main.at("saved_ms") == 3 * rounds);

  replace_file(log, "");
  std::filesystem::resize_file(log, uintmax_t{1} << 36U);
  for (int count = 0; count < 2; ++count) output_of(call);
  CHECK(statistics_of(rig, "Main").at("calls") == 1);
}

TEST_CASE("only so many programs are remembered") {
  const ZjavaRig rig(default_jdk());
  output_of(with_idle_java(rig, "for number in $(seq 280); do zjava Main$number; done"));
  CHECK(folder_entries(rig.folder() / "stats").size() <= 256);
  CHECK(statistics_of(rig, "Main280").at("calls") == 1);
}

}  // namespace zygote::testing
