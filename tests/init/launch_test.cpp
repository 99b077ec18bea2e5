// What zygote-init gives a service: its environment, identity, namespaces and cgroup.

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/init/running_init.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("a service gets its environment, limits and descriptors, and nothing else of init's", "[arm]") {
  RunningInit init;
  init.folder().write("input", "");
  init.boot(R"(
on boot
    export SHARED ${given}
    start a
service a sleep ${time:-1000}
    setenv OWN $1
    socket my-socket dgram 0640
    file input r
    rlimit nofile 33 44
    priority 19
    oom_score_adjust 900
    writepid /no/such/cgroup/tasks @/pid
)",
            {"-p", "given=yes"}, {.env = {{"NOTIFY_SOCKET", "x"}}, .descriptors = {{9, STDERR_FILENO}}});
  const pid_t pid = init.await_sleeper("pid");
  const std::string proc = concat("/proc/", pid);
  const std::string environment = join(split(read_file(proc + "/environ"), '\0'), " ");
  CHECK_THAT(environment, contains("SHARED=yes") && !contains("NOTIFY_SOCKET") &&
                              contains("ANDROID_FILE_input=4 ANDROID_SOCKET_my_socket=3 OWN=$1") &&
                              contains(init.socket("property_service")));
  CHECK(wait_until([&] { return std::distance(std::filesystem::directory_iterator(proc + "/fd"), {}) == 5; }));
  CHECK(std::filesystem::read_symlink(proc + "/fd/0") == "/dev/null");
  CHECK(std::filesystem::is_fifo(proc + "/fd/1"));
  CHECK(file_status(init.socket("my-socket")).st_mode == (S_IFSOCK | 0640));
  CHECK(proc_status(pid, "Umask:") == "0077");
  CHECK(proc_status(pid, "SigBlk:") == "0000000000000000");
  CHECK((std::stoull(proc_status(pid, "SigIgn:"), nullptr, 16) & 0x7fffffff) == 0);
  CHECK(::getpgid(pid) == pid);
  CHECK(::getpriority(PRIO_PROCESS, static_cast<id_t>(pid)) == 19);
  CHECK(read_file(proc + "/oom_score_adj") == "900\n");
  CHECK_THAT(read_file(proc + "/limits"), contains("33                   44"));

  CHECK(init.stop().ok());
  CHECK_FALSE(process_exists(pid));
  CHECK(folder_entries(init.folder() / "sockets") == Arguments{".logs"});
}

TEST_CASE("a service has exactly the identity that it names") {
  if (::geteuid() != 0) return skip("needs root");
  RunningInit init;
  init.boot(R"(
on boot
    class_start default
service a sleep 1000
    user 61001
    group 61002 61003
    capabilities KILL
    socket s stream 660 61004 61005
    writepid @/a
service b sleep 1000
    user 61001
    writepid @/b
service c sleep 1000
    capabilities
    writepid @/c
)");
  const pid_t a = init.await_sleeper("a");
  CHECK(proc_status(a, "Uid:") == "61001\t61001\t61001\t61001");
  CHECK(proc_status(a, "Gid:") == "61002\t61002\t61002\t61002");
  CHECK(proc_status(a, "Groups:") == "61003");
  CHECK(proc_status(a, "CapEff:") == "0000000000000020");
  CHECK(file_status(init.socket("s")).st_uid == 61004);
  CHECK(file_status(init.socket("s")).st_gid == 61005);
  const pid_t b = init.await_sleeper("b");
  CHECK(proc_status(b, "Gid:") == "61001\t61001\t61001\t61001");
  CHECK(proc_status(b, "CapPrm:") == "0000000000000000");
  CHECK(proc_status(init.await_sleeper("c"), "CapPrm:") == "0000000000000000");
}

TEST_CASE("a misspelt user line or an unknown account runs nothing") {
  RunningInit init;
  init.boot(R"(
on boot
    exec - no-such-account -- touch ran
    exec_start typo
    exec_start unknown
    exec_start unknown_group
    exec /no/such/program
service typo touch ran
    usr nobody
service unknown touch ran
    user no-such-account
service unknown_group touch ran
    group no-such-group
)");
  CHECK_FALSE(std::filesystem::exists(init.folder() / "ran"));
  CHECK_THAT(init.log(), contains("init.rc:9: usr: unknown service option") &&
                             contains("cannot start unknown: no account \"no-such-account\"") &&
                             contains("cannot run /no/such/program: No such file"));
}

TEST_CASE("init runs unprivileged, and a service that asks for more does not start") {
  if (!may_run_as_stranger()) return skip("needs root, and a build that other users can reach");
  RunningInit init;
  init.boot("on boot\n exec - 61001 -- touch mine\n exec - 0 -- touch roots\n", {}, {.account = kStranger});
  CHECK(file_status(init.folder() / "mine").st_uid == kStranger.uid);
  CHECK_FALSE(std::filesystem::exists(init.folder() / "roots"));
  CHECK_THAT(init.log(), contains("Operation not permitted"));
}

TEST_CASE("a service enters a network namespace, and waits under sigstop") {
  if (!may_make_namespaces()) return skip("cannot make a namespace");
  const Process holder({.argv = {"unshare", "--net", "sleep", "1000"}});
  REQUIRE(wait_until([&] { return proc_status(holder.pid(), "Name:") == "sleep"; }));
  const auto network_of = [](pid_t pid) { return concat("/proc/", pid, "/ns/net"); };
  RunningInit init;
  init.boot(concat("on boot\n start a\nservice a sleep 1000\n sigstop\n writepid @/pid\n enter_namespace net ",
                   network_of(holder.pid())));
  const pid_t pid = init.await_pid("pid");
  REQUIRE(wait_until([&] { return is_stopped(pid); }));
  ::kill(pid, SIGCONT);
  CHECK(std::filesystem::equivalent(network_of(init.await_sleeper("pid")), network_of(holder.pid())));
}

TEST_CASE("memcg options fill in a cgroup's files, and without one the service does not start") {
  const std::string script = R"(
on boot
    exec_start a
service a touch ran
    memcg.limit_in_bytes 1000
    memcg.limit_property limit
    memcg.soft_limit_in_bytes 500
)";
  RunningInit without;
  without.boot(script);
  CHECK_THAT(without.log(), contains("need zygote-init --cgroup"));
  CHECK_FALSE(std::filesystem::exists(without.folder() / "ran"));

  RunningInit init;
  for (const char* file : {"memory.max", "memory.low", "cgroup.procs"})
    init.folder().write(concat("fake/a/", file), "");
  init.boot(script, {"--cgroup", init.folder() / "fake", "-p", "limit=2000"});
  CHECK(init.await_file("fake/a/memory.max") == "2000");
  CHECK(init.await_file("fake/a/memory.low") == "500");
  CHECK_FALSE(init.await_file("fake/a/cgroup.procs").empty());
}

}  // namespace
}  // namespace zygote::testing
