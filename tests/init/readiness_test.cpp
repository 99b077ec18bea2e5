// The supervisor's rules for stopping, readiness and waiting, with a fake clock.

#include "init/rc/dependencies.h"
#include "init/supervisor/report.h"
#include "tests/init/rig.h"
#include "tests/support/test.h"

namespace zygote::init {
namespace {

using namespace std::chrono_literals;

ServiceReport report_in(Rig& rig, const std::string& name) {
  const auto& services = rig.supervisor().services();
  return report_on(*std::ranges::find(services, name, [](const Service& each) { return each.spec().name; }),
                   rig.supervisor());
}

TEST_CASE("a JVM gets SIGTERM and five seconds, on a stop and on a restart") {
  const std::string definition =
      GENERATE(as<std::string>{}, "java\n", "zjava\n", "Main\n zygote\n", "Main\n zygote\n gentle_kill\n");
  const std::string program = split(definition, '\n').front();
  Rig rig(booting("service a " + definition));
  rig.happened();
  rig.set(GENERATE("ctl.stop", "ctl.restart"), "a");
  rig.advance(4999ms);
  CHECK(rig.happened() == Words{"TERM " + program});
  rig.advance(1ms);
  CHECK(rig.happened() == Words{"KILL " + program});
}

TEST_CASE("stop_timeout sets the time for any service, also in a shutdown") {
  Rig rig(booting("service a a\n stop_timeout 60\nservice j java\n stop_timeout 0\n"));
  rig.happened();
  rig.set("ctl.stop", "j");
  CHECK(rig.happened() == Words{"KILL java"});
  rig.dies("java");
  rig.set("sys.powerctl", "shutdown");
  rig.advance(59s);
  CHECK(rig.happened() == Words{"TERM a"});
  rig.advance(1s);
  CHECK(rig.happened() == Words{"KILL a"});
}

TEST_CASE("a service waits until others are ready or have finished, and a shutdown ends it before them") {
  Rig rig(booting(
      "service web web\n after db setup\nservice db db\n zygote\n ready port 1\nservice setup setup\n oneshot\n"));
  CHECK(rig.happened() == Words{"setup", "db"});
  CHECK(report_in(rig, "web").detail == "waits for db, which is starting");
  CHECK(report_in(rig, "db").detail == "waits for its zygote");
  rig.app_starts("db");
  CHECK(report_in(rig, "db").detail == "waits for port 1");
  rig.gives_sign("db");
  CHECK(rig.state("db") == "running");
  rig.exits("setup", 1);
  CHECK(rig.state("web") == "waiting");
  rig.set("ctl.start", "setup");
  rig.exits("setup", 0);
  CHECK(rig.happened() == Words{"setup", "web"});
  rig.set("sys.powerctl", "shutdown");
  CHECK(rig.happened() == Words{"TERM web"});
}

TEST_CASE("a sign may come before the zygote's answer, and counts for one run") {
  Rig rig(booting("service a a\n zygote\n ready notify\n"));
  rig.gives_sign("a");
  CHECK(rig.state("a") == "starting");
  rig.app_starts("a");
  CHECK(rig.state("a") == "running");
  rig.dies("a");
  rig.advance(5s);
  rig.app_starts("a");
  CHECK(rig.state("a") == "starting");
}

TEST_CASE("a waiting service holds exec_start, and can be stopped") {
  Rig rig("on boot\n exec_start a\n rm next\nservice a a\n after b\nservice b b\n");
  CHECK(rig.state("a") == "waiting");
  CHECK(rig.happened().empty());
  rig.set("ctl.stop", "a");
  rig.set("ctl.start", "b");
  CHECK(rig.happened() == Words{"next", "b"});
}

TEST_CASE("a service that is not ready in time fails, and is failing until it is ready") {
  Rig rig(booting("service a java\n ready notify\n ready_timeout 10\n"));
  rig.advance(9999ms);
  CHECK(report_in(rig, "a").health == "starting");
  rig.advance(1ms);
  CHECK(rig.happened() == Words{"java", "TERM java"});
  rig.exits("java", 0);
  const ServiceReport failing = report_in(rig, "a");
  CHECK(failing.health == "failing");
  CHECK(failing.detail == "waits for READY=1; last failure: was not ready after 10 s");
  CHECK((failing.restarts == 1 && failing.failures == 1));
  rig.gives_sign("java");
  CHECK(report_in(rig, "a").health == "ready");
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("options that could never be met are errors") {
  const auto [lines, cause] = GENERATE(table<std::string, std::string>({
      {"after a", "cannot wait for itself"},
      {"after b\nservice b b\n after a", "b waits for a in turn"},
      {"after c", "there is no service \"c\""},
      {"ready port 65536", "not a number from 1 to 65535"},
      {"ready port", "expected notify, output TEXT or port NUMBER"},
      {"ready output up\n console", "ready output excludes console"},
      {"ready_timeout 5", "needs the option ready"},
      {"log_size 100", "at least 64K"},
  }));
  Script script;
  parse("service a a\n " + lines, "t.rc", script);
  check_dependencies(script, /*is_complete=*/true);
  CHECK_THAT(join(script.errors, "\n"), testing::contains(cause));
  CHECK(script.services.front().defective);
}

}  // namespace
}  // namespace zygote::init
