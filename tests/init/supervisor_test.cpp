#include "init/supervisor/supervisor.h"

#include "tests/init/rig.h"
#include "tests/support/test.h"

namespace zygote::init {
namespace {

using namespace std::chrono_literals;
using testing::contains;

TEST_CASE("the boot's events fire in order, and property triggers only after them") {
  Rig rig(
      "on property:a=1\n rm property\n on boot\n rm boot\n on late-init\n trigger fs\n rm late\n on fs\n rm fs\n"
      "on init\n setprop a 1\n rm init\n on early-init\n rm early\n on boot && property:a=1\n rm yes\n"
      "on boot && property:a=2\n rm no\n");
  CHECK(rig.happened() == Words{"early", "init", "late", "fs", "boot", "yes", "property"});
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("boot fires once when late-init triggers it, as in Android's files") {
  CHECK(Rig("on late-init\n trigger boot\n on boot\n rm boot\n").happened() == Words{"boot"});
}

TEST_CASE("a property trigger needs all its conditions, and commands expand when they run") {
  Rig rig("on property:a=* && property:b=1\n rm ${unset}\n rm ${a}\n");
  rig.set("a", "x");
  CHECK(rig.happened().empty());
  rig.set("b", "1");
  rig.set("a", "y");
  rig.set("b", "2");
  CHECK(rig.happened() == Words{"x", "y"});
}

TEST_CASE("properties keep Android's rules") {
  Rig rig("");
  rig.set("ro.a", std::string(200, 'x'));
  rig.set("a", std::string(91, 'x'));
  CHECK_THROWS_WITH(rig.set("ro.a", "2"), contains("read-only"));
  CHECK_THROWS_WITH(rig.set("a", std::string(92, 'x')), contains("91 bytes"));
  CHECK_THROWS_WITH(rig.set("a..b", "1"), contains("not a valid name"));
  CHECK_THROWS_WITH(rig.set("init.svc.a", "running"), contains("init alone"));
  CHECK_THROWS_WITH(rig.set("ctl.start", "ghost"), contains("no service \"ghost\""));
  CHECK_THROWS_WITH(rig.set("sys.powerctl", "nap"), contains("shutdown or reboot"));
}

TEST_CASE("a service restarts one period after its last start, and at least 5 s after if it failed") {
  const auto [period, status, delay] = GENERATE(table<std::string, int, std::chrono::milliseconds>(
      {{"", 0, 5s}, {"restart_period 2", 0, 2s}, {"restart_period 2", 1, 5s}, {"restart_period 60", 1, 60s}}));
  Rig rig(booting(concat("service a a\n socket s stream 600\n onrestart rm hook\n", period)));
  rig.advance(1s);
  rig.exits("a", status);
  CHECK(rig.happened() == Words{"a", "hook"});
  rig.advance(delay - 1s - 1ms);
  CHECK(rig.state("a") == "restarting");
  rig.advance(1ms);
  CHECK(rig.happened() == Words{"a"});
  CHECK(rig.state("a") == "running");
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("onrestart runs before a long-lived service's immediate restart, even while the queue is held") {
  Rig rig(
      booting(" wait_for_prop never 1\nservice a a\n onrestart restart b\n onrestart restart ghost\n"
              " onrestart rm hook\nservice b b\n"));
  rig.advance(1h);
  rig.dies("a");
  rig.dies("b");
  CHECK(rig.happened() == Words{"a", "b", "KILL b", "hook", "a", "b"});
}

TEST_CASE("stop kills at once, runs no onrestart and frees the sockets") {
  Rig rig(booting("service a a\n socket s stream 600\n onrestart rm hook\n on property:go=1\n class_start default\n"));
  rig.set("ctl.stop", "a");
  CHECK(rig.state("a") == "stopping");
  rig.dies("a");
  rig.set("go", "1");
  CHECK(rig.happened() == Words{"a", "KILL a", "release a"});
  CHECK(rig.state("a") == "stopped");
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("a start waits for a stop under way, and a stop cancels a restart") {
  Rig rig(booting("service a a\n"));
  rig.set("ctl.stop", "a");
  rig.set("ctl.start", "a");
  CHECK(rig.happened() == Words{"a", "KILL a"});
  rig.dies("a");
  rig.exits("a", 1);
  rig.set("ctl.stop", "a");
  rig.advance(1h);
  CHECK(rig.happened() == Words{"a"});
}

TEST_CASE("gentle_kill and timeout_period send SIGKILL on time") {
  Rig rig(booting("service a a\n gentle_kill\nservice b b\n timeout_period 3\n"));
  rig.set("ctl.stop", "a");
  rig.advance(199ms);
  CHECK(rig.happened() == Words{"a", "b", "TERM a"});
  rig.advance(1ms);
  CHECK(rig.happened() == Words{"KILL a"});
  rig.advance(2799ms);
  CHECK(rig.happened().empty());
  rig.advance(1ms);
  CHECK(rig.happened() == Words{"KILL b"});
}

TEST_CASE("classes start, reset and restart their services, but for the disabled") {
  Rig rig(booting(
      "service j j\n zygote\nservice a a\nservice off off\n disabled\nservice once once\n oneshot\n onrestart rm no\n"
      "on property:do=start\n class_start default\non property:do=reset\n class_reset default\n"
      "on property:do=enable\n enable off\non property:do=restart\n class_restart --only-enabled default\n"));
  rig.exits("once", 0);
  CHECK(rig.happened() == Words{"a", "once", "j"});
  rig.set("do", "reset");
  rig.dies("a");
  rig.dies("j");
  rig.set("do", "start");
  CHECK(rig.happened() == Words{"KILL a", "TERM j", "a", "j"});
  rig.set("do", "restart");
  rig.set("do", "enable");
  CHECK(rig.happened() == Words{"KILL a", "TERM j", "off"});
}

TEST_CASE("a defective service or an unknown account starts nothing") {
  Rig rig(booting("service typo typo\n usr www\nservice lost lost\n user unknown\nservice good good\n"));
  rig.advance(1min);
  CHECK_THROWS_WITH(rig.set("ctl.start", "typo"), contains("has errors"));
  CHECK_THROWS_WITH(rig.set("ctl.restart", "typo"), contains("has errors"));
  CHECK(rig.happened() == Words{"good"});
  CHECK(rig.state("lost") == "restarting");
}

TEST_CASE("exec, exec_start, wait and wait_for_prop hold the queue") {
  Rig rig(
      "service s s\non init\n exec_background b\n exec - unknown -- no\n exec -- x $$1\n exec_start s\n wait f\n rm 1\n"
      " wait g 0.5\n rm 2\n wait_for_prop p 1\n rm 3\n");
  CHECK(rig.happened() == Words{"b", "x $1"});
  rig.exits("x", 1);
  rig.exits("s", 0);
  rig.advance(1s);
  CHECK(rig.happened() == Words{"s"});
  rig.create("f");
  rig.advance(500ms);
  CHECK(rig.happened() == Words{"1"});
  rig.advance(10ms);
  CHECK(rig.happened() == Words{"2"});
  rig.supervisor().set_property("p", "1");
  rig.set("p", "2");
  CHECK(rig.happened() == Words{"3"});
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("the fifth failure of a critical service within its window ends the system") {
  const auto [options, uptime, status, fatal] = GENERATE(table<std::string, std::chrono::seconds, int, bool>({
      {"", 60s, 1, true},
      {"", 61s, 1, false},
      {"", 5s, 0, false},
      {"window=10", 61s, 1, true},
      {"window=${unset:-off}", 5s, 1, false},
  }));
  Rig rig(booting(concat("service a a\n critical target=rescue ", options)));
  for (int failure = 0; failure < 5; ++failure) {
    REQUIRE_FALSE(rig.supervisor().is_shutting_down());
    rig.advance(uptime);
    rig.exits("a", status);
  }
  CHECK(rig.supervisor().ended() ==
        (fatal ? std::optional(Ending{Ending::Kind::kReboot, "rescue", true}) : std::nullopt));
}

TEST_CASE("a requested restart is no failure, but reboot_on_failure takes the first real one") {
  const auto [value, kind, target] = GENERATE(table<std::string, Ending::Kind, std::string>({
      {"recovery", Ending::Kind::kReboot, "recovery"},
      {"reboot", Ending::Kind::kReboot, ""},
      {"reboot,recovery,quiet", Ending::Kind::kReboot, "recovery,quiet"},
      {"shutdown", Ending::Kind::kPowerOff, ""},
      {"shutdown,thermal", Ending::Kind::kPowerOff, ""},
  }));
  Rig rig(booting(concat("service a a\n reboot_on_failure ", value)));
  rig.set("ctl.restart", "a");
  rig.dies("a");
  rig.advance(5s);
  CHECK(rig.state("a") == "running");
  rig.exits("a", 3);
  CHECK(rig.supervisor().ended() == Ending{kind, target, true});
}

TEST_CASE("shutdown runs its actions, then ends the services one by one") {
  Rig rig(
      "service a a\nservice b b\nservice last last\n shutdown critical\nservice j j\n zygote\n"
      "on boot\n start j\n start b\n start a\n start last\non shutdown\n exec flush\n");
  rig.happened();
  rig.set("sys.powerctl", "shutdown");
  CHECK(rig.happened() == Words{"flush"});
  rig.exits("flush", 0);
  CHECK(rig.happened() == Words{"TERM j"});
  rig.exits("j", 0);
  CHECK_THROWS_WITH(rig.set("ctl.start", "j"), contains("shutting down"));
  rig.advance(Supervisor::kShutdownGrace);
  CHECK(rig.happened() == Words{"TERM a", "KILL a"});
  rig.dies("a");
  rig.exits("b", 0);
  CHECK(rig.happened() == Words{"TERM b", "TERM last"});
  CHECK_FALSE(rig.supervisor().ended());
  rig.exits("last", 0);
  CHECK(rig.supervisor().ended() == Ending{});
  CHECK_FALSE(rig.supervisor().next_deadline());
}

TEST_CASE("a hurried shutdown kills every service at once, even a gentle one") {
  Rig rig(booting("service a a\nservice b b\n gentle_kill\n"));
  rig.set("sys.powerctl", "shutdown");
  CHECK(rig.happened() == Words{"a", "b", "TERM b"});
  rig.supervisor().hurry_shutdown();
  CHECK(rig.happened() == Words{"KILL a", "KILL b"});
  rig.dies("a");
  rig.dies("b");
  CHECK(rig.supervisor().ended());
}

TEST_CASE("a stuck shutdown action delays the end by its grace only") {
  Rig rig("on shutdown\n wait_for_prop never 1\n");
  rig.set("sys.powerctl", "reboot");
  CHECK_FALSE(rig.supervisor().ended());
  rig.advance(Supervisor::kShutdownGrace);
  CHECK(rig.supervisor().ended());
}

}  // namespace
}  // namespace zygote::init
