// What keeps a service from starting, what does not, and when it counts as running.

#include <sys/stat.h>

#include <filesystem>

#include "base/files.h"
#include "tests/init/rig.h"
#include "tests/init/running_init.h"
#include "tests/init/zygote_setup.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;
using init::Rig;
using init::Words;

TEST_CASE("a service whose program or console is missing is disabled until it is started by name") {
  const std::string definition = GENERATE("@/bin/late 1000", "late 1000", "sleep 1000\n console @/bin/late");
  RunningInit init;
  init.boot(concat("on boot\n export PATH @/bin:/usr/bin:/bin\n class_start default\n",
                   "on property:again=1\n class_start default\n setprop done 1\nservice a ", definition));
  CHECK(init.properties().get("init.svc.a") == "stopped");
  CHECK_THAT(init.log(), contains("disabled a: cannot") && contains("late: No such file"));

  init.folder().write("bin/late", "#!/bin/sh\nexec sleep $1\n", 0755);
  init.properties().set("again", "1");
  REQUIRE(init.properties().wait("done", "1", wait_timeout()));
  CHECK(init.properties().get("init.svc.a") == "stopped");
  init.properties().set("ctl.start", "a");
  CHECK(init.properties().get("init.svc.a") == "running");
}

TEST_CASE("a missing program is not tried again, and is a failure to reboot_on_failure") {
  Rig rig(init::booting("service a missing\n critical\nservice b missing\n disabled\n reboot_on_failure shutdown\n"));
  CHECK_FALSE(rig.supervisor().next_deadline());
  CHECK_FALSE(rig.supervisor().is_shutting_down());
  rig.set("ctl.start", "b");
  CHECK(rig.supervisor().ended() == init::Ending{.is_failure = true});
}

TEST_CASE("a pid file that cannot be written is logged, and the service runs") {
  RunningInit init;
  write_config(init.folder());
  init.folder().make_folder("folder");
  init.boot(zygote_service() +
            "service a sleep 1000\n log_size 0\n writepid folder a.pid\n"
            "service app Resident app.pid\n zygote\n writepid folder written.pid\n");
  CHECK(std::filesystem::read_symlink(concat("/proc/", init.await_sleeper("a.pid"), "/fd/2")) == "/dev/null");
  CHECK(init.await_pid("written.pid") == init.await_pid("app.pid"));
  init.await_state("app", "running");
  CHECK_THAT(init.log(), contains("service a: writepid: cannot open folder: Is a directory") &&
                             contains("service app: writepid: cannot open folder"));
}

TEST_CASE("memcg.limit_percent takes any number from 0") {
  const auto total = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(::sysconf(_SC_PAGESIZE));
  const auto [percent, share] = GENERATE(table<int, uint64_t>({{0, 0}, {50, 50}, {150, 100}}));
  RunningInit init;
  for (const char* file : {"fake/a/memory.max", "fake/a/cgroup.procs"}) init.folder().write(file, "");
  init.boot(concat("on boot\n exec_start a\nservice a true\n memcg.limit_percent ", percent),
            {"--cgroup", init.folder() / "fake"});
  CHECK(read_file(init.folder() / "fake/a/memory.max") == concat(total / 100 * share));
}

TEST_CASE("a cleared memcg.limit_property lifts the limit at the next start") {
  const auto [file, unlimited] =
      GENERATE(table<std::string, std::string>({{"fake/a/memory.max", "max"}, {"fake/a/memory.limit_in_bytes", "-1"}}));
  RunningInit init;
  init.folder().write(file, "");
  init.folder().write("fake/a/cgroup.procs", "");
  init.boot("on boot\n exec_start a\nservice a true\n memcg.limit_property limit\n",
            {"--cgroup", init.folder() / "fake", "-p", "limit=2000"});
  CHECK(read_file(init.folder() / file) == "2000");
  init.properties().set("limit", "");
  init.properties().set("ctl.start", "a");
  CHECK(read_file(init.folder() / file) == unlimited);
}

TEST_CASE("a Java service is starting until its zygote has forked the app") {
  RunningInit init;
  write_config(init.folder());
  init.boot(zygote_service() + " sigstop\nservice app Resident app.pid\n zygote\n writepid written.pid\n");
  const auto control = [&](const char* verb) {
    return output_of(zygotectl({"service", "--socket-dir", init.socket(""), verb, "app"}));
  };
  const pid_t zygote = init.await_pid("zygote.pid");
  REQUIRE(wait_until([&] { return is_stopped(zygote); }));
  CHECK(control("status") == "starting\n");
  CHECK(init.properties().get("init.svc.app") == "starting");
  control("stop");
  CHECK(control("status") == "stopped\n");
  control("start");
  CHECK(control("status") == "starting\n");

  ::kill(zygote, SIGCONT);
  init.await_state("app", "running");
  CHECK(process_exists(std::stoi(read_file(init.folder() / "written.pid"))));
  CHECK(control("status") == "running\n");
}

TEST_CASE("a Java service is starting again after a restart, and a late notice undoes no stop") {
  Rig rig(init::booting("service j j\n zygote\n"));
  rig.app_starts("j");
  CHECK(rig.state("j") == "running");
  rig.dies("j");
  rig.advance(5s);
  CHECK(rig.state("j") == "starting");
  rig.set("ctl.stop", "j");
  rig.app_starts("j");
  CHECK(rig.state("j") == "stopping");
}

}  // namespace
}  // namespace zygote::testing
