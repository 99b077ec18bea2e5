// zygote-init with real processes, sockets and accounts, and no JVM.

#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "protocol/files.h"
#include "protocol/text.h"
#include "protocol/unix_socket.h"
#include "tests/init/running_init.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;

const Account kStranger{.uid = 61001, .gid = 61001};

struct stat status_of(const std::string& path) {
  struct stat status {};
  REQUIRE(::lstat(path.c_str(), &status) == 0);
  return status;
}

// Once the service that writes this pid file has become `sleep`.
pid_t await_sleeper(const RunningInit& init, std::string_view pid_file) {
  const pid_t pid = init.await_pid(pid_file);
  INFO(init.log());
  REQUIRE(wait_until([&] { return status_field(pid, "Name") == "sleep"; }));
  return pid;
}

// The kernel records the effective uid at connect().
template <class Action>
auto as_stranger(const Action& action) {
  struct Disguise {
    Disguise() { REQUIRE(::seteuid(kStranger.uid) == 0); }
    ~Disguise() { CHECK(::seteuid(0) == 0); }
  } const disguise;
  return action();
}

bool can_make_namespaces() { return run({.argv = {"unshare", "--pid", "--fork", "--mount-proc", "true"}}).ok(); }

TEST_CASE("--check lists a file's sections, and reports errors with their place") {
  const TempDir dir;
  const std::string good = dir.write(
      "good.rc", "import /${x}\nservice a /a b\n user nobody-here\n seclabel x\non boot && property:a=1\n rm /${y}\n");
  CHECK(run({.argv = {program("zygote-init"), "--check", good}}) ==
        Result{.out = concat("service a /a b\non boot && property:a=1\n", good, ":4: skipped seclabel: Android only\n",
                             good, ": services 1, actions 1, skipped 1, errors 0\n")});

  const std::string bad = dir.write("bad.rc", "service a /a\n usr www\n");
  const Result result = run({.argv = {program("zygote-init"), "--check", bad}});
  CHECK(result.err == concat(bad, ":2: usr: unknown service option\n"));
  CHECK(result.exit_code() == 1);
  CHECK_THAT(run({.argv = {program("zygote-init"), dir / "gone.rc"}}).err, contains("gone.rc: No such file"));
}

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
  const pid_t pid = await_sleeper(init, "pid");
  const std::string proc = concat("/proc/", pid);
  const std::string environment = join(split(read_file(proc + "/environ"), '\0'), " ");
  CHECK_THAT(environment, contains("SHARED=yes") && !contains("NOTIFY_SOCKET") &&
                              contains("ANDROID_FILE_input=4 ANDROID_SOCKET_my_socket=3 OWN=$1") &&
                              contains(init.socket("property_service")));
  CHECK(wait_until([&] { return std::distance(std::filesystem::directory_iterator(proc + "/fd"), {}) == 5; }));
  CHECK(std::filesystem::read_symlink(proc + "/fd/1") == "/dev/null");
  CHECK(status_of(init.socket("my-socket")).st_mode == (S_IFSOCK | 0640));
  CHECK(status_field(pid, "Umask") == "0077");
  CHECK(status_field(pid, "SigBlk") == "0000000000000000");
  CHECK((std::stoull(status_field(pid, "SigIgn"), nullptr, 16) & 0x7fffffff) == 0);
  CHECK(::getpgid(pid) == pid);
  CHECK(split(read_file(proc + "/stat"), ' ').at(18) == "19");
  CHECK(read_file(proc + "/oom_score_adj") == "900\n");
  CHECK_THAT(read_file(proc + "/limits"), contains("33                   44"));

  CHECK(init.stop().ok());
  CHECK_FALSE(process_exists(pid));
  CHECK(std::filesystem::is_empty(init.folder() / "sockets"));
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
  const pid_t a = await_sleeper(init, "a");
  CHECK(status_field(a, "Uid") == "61001\t61001\t61001\t61001");
  CHECK(status_field(a, "Gid") == "61002\t61002\t61002\t61002");
  CHECK(status_field(a, "Groups") == "61003");
  CHECK(status_field(a, "CapEff") == "0000000000000020");
  CHECK(status_of(init.socket("s")).st_uid == 61004);
  CHECK(status_of(init.socket("s")).st_gid == 61005);
  const pid_t b = await_sleeper(init, "b");
  CHECK(status_field(b, "Gid") == "61001\t61001\t61001\t61001");
  CHECK(status_field(b, "CapPrm") == "0000000000000000");
  CHECK(status_field(await_sleeper(init, "c"), "CapPrm") == "0000000000000000");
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
  if (::geteuid() != 0) return skip("needs root, to become another user");
  if (!run({.argv = {program("zygote-init"), "--version"}, .account = kStranger}).ok()) return skip("private build");
  RunningInit init;
  init.boot("on boot\n exec - 61001 -- touch mine\n exec - 0 -- touch roots\n", {}, {.account = kStranger});
  CHECK(status_of(init.folder() / "mine").st_uid == kStranger.uid);
  CHECK_FALSE(std::filesystem::exists(init.folder() / "roots"));
  CHECK_THAT(init.log(), contains("Operation not permitted"));
}

TEST_CASE("a client that connects during a restart waits, and a stop takes the socket away") {
  RunningInit init;
  init.boot("on boot\n start a\nservice a sleep 1000\n socket s stream 600\n restart_period 1000\n writepid @/pid\n");
  const pid_t first = await_sleeper(init, "pid");
  const auto socket_of = [](pid_t pid) { return std::filesystem::read_symlink(concat("/proc/", pid, "/fd/3")); };
  const auto listener = socket_of(first);
  ::kill(first, SIGKILL);
  init.await_state("a", "restarting");
  const UniqueFd client = try_connect_unix(init.socket("s"));
  REQUIRE(client);
  init.properties().set("ctl.start", "a");
  CHECK(socket_of(init.await_pid("pid", first)) == listener);

  init.properties().set("ctl.stop", "a");
  init.await_state("a", "stopped");
  CHECK_FALSE(std::filesystem::exists(init.socket("s")));
}

TEST_CASE("a service's group dies with it, orphans are reaped, and none outlives init", "[arm]") {
  RunningInit init;
  init.folder().write("spawn", R"(
sleep 1000 & echo $! > member
setsid sh -c 'echo $$ > orphan; exec sleep 1000' &
setsid sh -c 'echo $$ > survivor; exec sleep 1000' &
wait
)");
  init.boot("on boot\n start a\nservice a sh spawn\n oneshot\n writepid @/pid\n");
  const pid_t member = init.await_pid("member");
  const pid_t orphan = init.await_pid("orphan");
  const pid_t survivor = init.await_pid("survivor");
  ::kill(init.await_pid("pid"), SIGKILL);
  CHECK(wait_until([&] { return !process_exists(member); }));
  CHECK(status_field(orphan, "PPid") == concat(init.process().pid()));
  ::kill(orphan, SIGKILL);
  CHECK(wait_until([&] { return !process_exists(orphan); }));
  CHECK(init.stop().ok());
  CHECK_FALSE(process_exists(survivor));
}

TEST_CASE("services die with an init that is killed, and the next one replaces its sockets") {
  RunningInit init;
  const std::string script = "on boot\n start a\nservice a sleep 1000\n socket s stream 600\n writepid @/pid\n";
  init.boot(script);
  const pid_t pid = await_sleeper(init, "pid");
  const Result second =
      run({.argv = {program("zygote-init"), "--socket-dir", init.folder() / "sockets", init.folder() / "init.rc"}});
  CHECK_THAT(second.err, contains("another init is using"));
  init.process().signal(SIGKILL);
  init.process().wait();
  CHECK(wait_until([&] { return !status_field(pid, "State").starts_with('S'); }));
  init.boot(script);
  CHECK(init.await_pid("pid", pid) > 0);
}

TEST_CASE("a failure that would reboot a board ends an ordinary init with status 1") {
  RunningInit init;
  init.boot("service a false\n reboot_on_failure recovery\non shutdown\n write @/farewell yes\n");
  init.properties().set("ctl.start", "a");
  CHECK(init.process().wait().exit_code() == 1);
  CHECK(init.await_file("farewell") == "yes");
}

TEST_CASE("init serves as a container's first process, and gives a service its own pid namespace") {
  if (!can_make_namespaces()) return skip("cannot make a pid namespace");
  RunningInit init;
  init.boot(R"(
on boot
    exec sh -c "echo $$PPID > parent"
    exec_start inner
service inner sh -c "echo $$$$ /proc/[0-9]* > inner; exit 7"
    namespace pid
)",
            {}, {.argv = {"unshare", "--pid", "--fork", "--kill-child", "--mount-proc"}});
  CHECK(init.await_file("parent") == "1");
  CHECK(init.await_file("inner") == "2 /proc/1 /proc/2");
  CHECK_THAT(init.log(), contains("exited with status 7"));
  init.properties().set("sys.powerctl", "shutdown");
  CHECK(init.process().wait().ok());
}

TEST_CASE("a service enters a network namespace, and waits under sigstop") {
  if (!can_make_namespaces()) return skip("cannot make a namespace");
  const Process holder({.argv = {"unshare", "--net", "sleep", "1000"}});
  REQUIRE(wait_until([&] { return status_field(holder.pid(), "Name") == "sleep"; }));
  const auto network_of = [](pid_t pid) { return concat("/proc/", pid, "/ns/net"); };
  RunningInit init;
  init.boot(concat("on boot\n start a\nservice a sleep 1000\n sigstop\n writepid @/pid\n enter_namespace net ",
                   network_of(holder.pid())));
  const pid_t pid = init.await_pid("pid");
  REQUIRE(wait_until([&] { return status_field(pid, "State").starts_with('T'); }));
  ::kill(pid, SIGCONT);
  CHECK(std::filesystem::equivalent(network_of(await_sleeper(init, "pid")), network_of(holder.pid())));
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

TEST_CASE("the file commands work, and follow no planted link") {
  RunningInit init;
  init.folder().write("exports", "# set by the build\r\nexport FROM_FILE \"a b\"\r\n");
  init.boot(R"(
on boot
    mkdir d 0751 encryption=None
    write d/one "1\n2"
    write d/lines a\nb
    copy d/lines d/copy
    copy_per_line d/lines d/joined
    chmod 0604 d/copy
    readahead d --fully
    symlink d/one link
    write link planted
    chmod 0777 link
    mkdir gone
    write gone/file x
    rm gone/file
    rmdir gone
    exec mkfifo fifo
    write fifo blocked
    load_exports exports
    setrlimit nofile 99 99
    exec sh -c "echo $$FROM_FILE `ulimit -n` > seen"
)");
  CHECK(status_of(init.folder() / "d").st_mode == (S_IFDIR | 0751));
  CHECK(init.await_file("d/one") == "1\\n2");
  CHECK(status_of(init.folder() / "d/one").st_mode == (S_IFREG | 0600));
  CHECK(init.await_file("d/copy") == "a\nb");
  CHECK(status_of(init.folder() / "d/copy").st_mode == (S_IFREG | 0604));
  CHECK(init.await_file("d/joined") == "ab");
  CHECK_FALSE(std::filesystem::exists(init.folder() / "gone"));
  CHECK(init.await_file("seen") == "a b 99");
  CHECK_THAT(init.log(), contains("init.rc:11: write: cannot open link") && !contains("readahead"));
}

TEST_CASE("clients get, set, list and await properties, whatever other clients do") {
  RunningInit init;
  init.boot("on property:ask=*\n exec true\n setprop answer ${ask}\n");
  const UniqueFd stalled = try_connect_unix(init.socket("property_service"));
  write_all(stalled.get(), "get");
  const UniqueFd flooding = try_connect_unix(init.socket("property_service"));
  write_all(flooding.get(), std::string(property_wire::kMaxRequestBytes + 1, 'x'));
  CHECK_THAT(read_to_end(flooding.get()), contains("limited to 8192 bytes"));

  const PropertyClient properties = init.properties();
  CHECK(properties.get("answer").empty());
  CHECK_FALSE(properties.wait("answer", "*", 1ms));
  properties.set("ask", "a\nb \xff");
  CHECK(properties.wait("answer", "*", patience()));
  CHECK(properties.wait("answer", "a\nb \xff", 0ms));
  CHECK(properties.list().at("ask") == "a\nb \xff");
  CHECK_THROWS_WITH(properties.set("bad name", "x"), contains("not a valid name"));
}

TEST_CASE("another user reads any property, sets only what is granted, and cannot crowd init out") {
  if (::geteuid() != 0) return skip("needs root, to become another user");
  RunningInit init;
  init.boot("service a sleep 1000\nservice b sleep 1000\n", {"--grant", "61001:app.*", "--grant", "61001:ctl.*:a"});
  const PropertyClient properties = init.properties();
  std::vector<UniqueFd> crowd;
  as_stranger([&] {
    CHECK(properties.get("test.booted") == "1");
    properties.set("app.colour", "red");
    properties.set("ctl.start", "a");
    CHECK_THROWS_WITH(properties.set("ctl.start", "b"), "uid 61001 may not set ctl.start:b");
    CHECK_THROWS_WITH(properties.set("sys.powerctl", "reboot"), contains("may not set"));
    while (crowd.size() < 200) crowd.push_back(try_connect_unix(init.socket("property_service")));
    CHECK_THROWS_WITH(properties.get("app.colour"), contains("too many connections"));
  });
  CHECK(properties.get("app.colour") == "red");
  CHECK(properties.get("init.svc.a") == "running");
  CHECK(properties.get("init.svc.b").empty());
}

}  // namespace
}  // namespace zygote::testing
