// How zjava finds, builds and drops its images.

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <list>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/proc.h"

namespace zygote::testing {
namespace {

Arguments keys_of(const ZjavaRig& rig) {
  Arguments keys;
  for (const ListedTemplate& listed : rig.await_builds()) keys.push_back(listed.key);
  return keys;
}

// Returns the processes whose command lines or environments mention the rig's folder.
std::vector<pid_t> processes_of(const ZjavaRig& rig) {
  std::vector<pid_t> found = numbered_entries("/proc");
  std::erase_if(found, [&](pid_t pid) {
    const std::string words = try_read_file(concat("/proc/", pid, "/cmdline")).value_or("") +
                              try_read_file(concat("/proc/", pid, "/environ")).value_or("");
    return words.find(rig.folder().path()) == std::string::npos;
  });
  return found;
}

}  // namespace

TEST_CASE("the first use builds an image with its own classes, and then nothing runs between calls") {
  const ZjavaRig rig(default_jdk());
  CHECK(output_of(rig.unforced(which_launcher())) == "java\n");
  CHECK_THAT(output_of(rig.control({"status"})), contains("it has no image yet"));
  rig.await_builds();
  CHECK(output_of(rig.unforced(which_launcher())) == "forked\n");
  const ListedTemplate listed = rig.await_builds().at(0);
  CHECK(listed.hits == 1);
  CHECK(listed.preloaded_classes > 0);
  CHECK_THAT(output_of(rig.control({"status"})), contains(listed.key));
  CHECK(wait_until([&] { return processes_of(rig).empty(); }));
  using enum std::filesystem::perms;
  CHECK(std::filesystem::status(listed.image).permissions() == (owner_read | owner_write));
  CHECK(std::filesystem::status(rig.folder() / "images").permissions() == owner_all);
}

TEST_CASE("stop --all drops the images and ends the builders, but no app") {
  const ZjavaRig rig(default_jdk());
  Process restored(rig.zjava({.argv = probe("Lifecycle.shout")}));
  restored.read_line();
  Process recorded(rig.unforced({.argv = Arguments{"-Xmx40m"} + probe("Lifecycle.shout")}));
  recorded.read_line();
  REQUIRE(rig.templates().size() == 2);
  output_of(rig.control({"stop", "--all"}));
  CHECK(rig.templates().empty());
  CHECK(folder_entries(rig.folder() / "images").empty());
  CHECK(wait_until([&] { return processes_of(rig).size() == 2; }));
  CHECK_THAT(output_of(rig.control({"ps"})), contains(concat(restored.pid(), ' ')));
  restored.write("alive");
  CHECK(restored.read_until("E") == "ALIVE");
}

TEST_CASE("a builder has a low priority, and nothing of its caller's") {
  const ZjavaRig rig(default_jdk());
  const UniqueFd held = open_file(rig.folder().write("held", ""), O_RDONLY);
  Process caller(rig.unforced({.argv = probe("Lifecycle.shout"),
                               .env = {{"SECRET", "of the first caller"}},
                               .cwd = rig.folder().path(),
                               .descriptors = {{3, held.get()}, {40, held.get()}}}));
  caller.read_line();
  std::vector<pid_t> others = processes_of(rig);
  std::erase(others, caller.pid());
  REQUIRE(others.size() == 1);
  const pid_t builder = others.front();
  CHECK(wait_until([&] { return ::getpriority(PRIO_PROCESS, static_cast<id_t>(builder)) == 19; }));
  CHECK(::getsid(builder) != ::getsid(0));
  CHECK(std::filesystem::read_symlink(concat("/proc/", builder, "/cwd")) == "/");
  CHECK_THAT(run({.argv = {"ls", "-l", concat("/proc/", builder, "/fd")}}).out,
             contains("/dev/null") && !contains("held"));
  caller.close_input();
  caller.read_to_end();
  const std::string image = read_file(rig.await_builds().at(0).image);
  CHECK(image.find("of the first caller") == std::string::npos);
  CHECK(image.find("LANG=C.UTF-8") != std::string::npos);
}

TEST_CASE("a run that is recorded sees what it would under java") {
  const ZjavaRig rig(EACH_JDK());
  for (const char* method : {"Context.properties", "Context.children"}) {
    const Command command{.argv = probe(method)};
    CHECK(run(rig.unforced(command)) == run(rig.java(command)));
  }
}

TEST_CASE("twenty first calls at once build one image") {
  const ZjavaRig rig(default_jdk());
  const bool forced = GENERATE(false, true);
  const std::string images = rig.folder().make_folder("images");
  const UniqueFd events(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  ::inotify_add_watch(events.get(), images.c_str(), IN_CREATE);
  std::list<Process> calls;
  for (int call = 0; call < 20; ++call)
    calls.emplace_back(forced ? rig.zjava(which_launcher()) : rig.unforced(which_launcher()));
  for (Process& call : calls) {
    call.read_to_end();  // which never happens while a builder has the pipe
    const Result result = call.wait();
    CHECK((result == Result{.out = "forked\n"} || (!forced && result == Result{.out = "java\n"})));
  }
  CHECK(rig.await_builds().size() == 1);
  std::string names(size_t{1} << 16U, '\0');
  REQUIRE(::read(events.get(), names.data(), names.size()) > 0);
  // The first run of the image may add to the profile, and so earn a second.
  CHECK(std::ranges::count_if(split(names, '\0'), [](const std::string& name) { return name.ends_with(".draft"); }) <=
        2);
  CHECK(output_of(rig.unforced(which_launcher())) == "forked\n");
}

TEST_CASE("the least recently used image makes room, but never for a command that is used less") {
  const ZjavaRig rig(default_jdk());
  const auto use = [&](int number) {
    output_of(rig.zjava(which_launcher(number)));
    return keys_of(rig).at(0);
  };
  const std::string tool = use(0);
  use(0);
  const bool limits_size = GENERATE(false, true);
  const std::string disk = output_of({.argv = {"du", "-m", rig.templates().at(0).image}});
  rig.configure(limits_size ? concat(R"({"max_cache_mib": )", std::stoi(disk) * 5 / 2, '}')
                            : R"({"max_templates": 2})");
  use(1);
  const std::string last = use(2);
  CHECK(keys_of(rig) == Arguments{last, tool});

  rig.configure(R"({"max_templates": 1})");
  CHECK(output_of(rig.zjava(which_launcher(3))) == "forked\n");
  CHECK(keys_of(rig) == Arguments{tool});
}

TEST_CASE("an idle image is dropped") {
  const ZjavaRig rig(default_jdk());
  output_of(rig.zjava(which_launcher()));
  const std::string image = rig.templates().at(0).image;
  rig.configure(R"({"idle_seconds": 1})");
  CHECK(wait_until([&] { return rig.templates().empty(); }));
  CHECK_FALSE(std::filesystem::exists(image));
}

TEST_CASE("an image whose profile has grown is replaced in the background") {
  const ZjavaRig rig(default_jdk());
  const Command command{.argv = probe("Context.machine")};
  const std::string expected = output_of(rig.zjava(command));
  REQUIRE(rig.await_builds().at(0).preloaded_classes == 0);
  CHECK(output_of(rig.zjava(command)) == expected);
  CHECK(rig.await_builds().at(0).preloaded_classes > 0);
}

TEST_CASE("a key that cannot be forked is remembered") {
  const ZjavaRig rig(default_jdk());
  const Command command{.argv = Arguments{"--add-opens=no/where=ALL-UNNAMED"} + probe("Context.launcher")};
  CHECK_THAT(run(rig.zjava(command)).err, contains("Unknown module"));
  const std::string list_logs = concat("stat -c %y ", rig.folder() / "run/*/log");
  const std::string first_attempt = output_of({.argv = {"sh", "-c", list_logs}});
  for (int call = 0; call < 3; ++call) CHECK(run(rig.unforced(command)) == run(rig.java(command)));
  CHECK(output_of({.argv = {"sh", "-c", list_logs}}) == first_attempt);
  CHECK_THAT(output_of(rig.control({"status", "--json"})), contains("Unknown module"));
}

TEST_CASE("a link or a script named java does not find itself") {
  const Jdk jdk = default_jdk();
  const ZjavaRig rig(jdk);
  std::filesystem::create_symlink(program("zjava"), rig.folder().make_folder("link") + "/java");
  rig.folder().write("script/java", concat("#!/bin/sh\nexec ", program("zjava"), " \"$@\"\n"), 0755);
  const std::string stand_ins = concat(rig.folder() / "link", ':', rig.folder() / "script");
  Command command = rig.with_environment(which_launcher());
  command.argv = Arguments{"/usr/bin/env", "java"} + command.argv;

  command.env["PATH"] = stand_ins;
  CHECK(run(command).err == "zjava: no java on PATH or in JAVA_HOME: install a JDK\n");
  command.env["JAVA_HOME"] = jdk.home;
  CHECK(output_of(command) == "forked\n");
  command.env["PATH"] = concat(stand_ins, ':', jdk.home, "/bin");
  command.argv.insert(command.argv.begin() + 2, "-Xrs");
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  CHECK(output_of(command) == "java\n");
}

TEST_CASE("an app keeps its caller's sandbox") {
  const ZjavaRig rig(default_jdk());
  const bool has_image = GENERATE(false, true);
  if (has_image) output_of(rig.zjava({.argv = probe("Context.launcher")}));
  // The filter denies rseq, as older containers do. It kills the process for two system calls that java never makes.
  const auto confine = [] {
    std::array<sock_filter, 7> filter{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rseq, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pidfd_open, 2, 0),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 1, 0), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)}};
    const sock_fprog program{.len = filter.size(), .filter = filter.data()};
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
  };
  const Command status{.argv = probe("Context.read", {"/proc/self/status"}), .before_exec = confine};
  CHECK_THAT(output_of(rig.zjava(status)), contains("NoNewPrivs:\t1") && contains("Seccomp:\t2"));
  CHECK(rig.compare({.argv = probe("Lifecycle.outliveMain"), .before_exec = confine}).out == "main has ended\n");
  if (!may_make_namespaces()) return skip("other namespaces and groups need root");
  CHECK_THAT(rig.compare({.argv = probe("Context.kernel"), .account = Account{.groups = {4242}}}).out,
             contains("4242"));
  Command as_first_process = rig.zjava({.argv = probe("Context.read", {"/proc/self/stat"})});
  as_first_process.argv = Arguments{"unshare", "--pid", "--fork", "--mount-proc"} + as_first_process.argv;
  CHECK_THAT(output_of(as_first_process), contains(": 1 (java) "));
}

TEST_CASE("a descriptor that the image needs leaves the command to java, and any other is kept") {
  const ZjavaRig rig(default_jdk());
  REQUIRE(output_of(rig.zjava({.argv = probe("Context.launcher")})) == "forked\n");
  const UniqueFd file = open_file(rig.folder().write("file", "high"), O_RDONLY);
  const auto read_from = [&](int number) {
    return Command{.argv = probe("Context.read", {concat("/dev/fd/", number)}), .descriptors = {{number, file.get()}}};
  };
  CHECK(output_of(rig.zjava(read_from(300))) == "/dev/fd/300: high\n");
  CHECK_THAT(run(rig.zjava(read_from(257))).err, contains("descriptor 257 is open"));
  CHECK(output_of(rig.unforced(read_from(257))) == "/dev/fd/257: high\n");
}

TEST_CASE("a folder for locks that is open to others leaves the command to java") {
  const ZjavaRig rig(default_jdk());
  const std::string locks = rig.folder().make_folder("run");
  ::chmod(locks.c_str(), 0777);
  CHECK(run(rig.unforced(which_launcher())).out == "java\n");
  CHECK_THAT(run(rig.zjava(which_launcher())).err, contains("mode 0700"));
  ::chmod(locks.c_str(), 0700);
}

TEST_CASE("a fault in the settings stops the command and is named") {
  const ZjavaRig rig(default_jdk());
  for (const auto& [text, fault] : {std::pair(R"({"max_template": 2})", "max_template"),
                                    std::pair(R"({"max_templates": 0})", "at least 1"), std::pair("{\n]", "line 2")}) {
    rig.configure(text);
    const Result result = run(rig.unforced(which_launcher()));
    CHECK(result.exit_code() == 125);
    CHECK_THAT(result.err, contains("zjava.json") && contains(fault));
  }
  rig.configure("\xEF\xBB\xBF{\r\n\t\"max_templates\": 2\r\n}\r\n\r\n");
  CHECK(output_of(rig.unforced(which_launcher())) == "java\n");
}

TEST_CASE("another user's settings are not obeyed") {
  if (::geteuid() != 0) return skip("giving a file away needs root");
  const ZjavaRig rig(default_jdk());
  rig.configure("not even JSON");
  REQUIRE(!run(rig.unforced(which_launcher())).ok());
  output_of({.argv = {"find", rig.folder().path(), "-name", "zjava.json", "-exec", "chown", "1900001", "{}", "+"}});
  CHECK(output_of(rig.unforced(which_launcher())) == "java\n");
}

TEST_CASE("an option from a file reaches the VM, and no command line") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const ZjavaRig rig(default_jdk());
  const std::string options = rig.folder().write("options", R"("-Djava.naming.security.credentials=hush \"#\\\n")");
  Command command = rig.zjava({.argv = Arguments{"@" + options} + probe("Context.properties")});
  command.argv =
      Arguments{"strace", "-f", "--seccomp-bpf", "-e", "trace=execve", "-s", "999", "-o", rig.folder() / "programs"} +
      command.argv;
  CHECK_THAT(output_of(command), contains("hush \"#\\"));
  CHECK_THAT(read_file(rig.folder() / "programs"), contains("--build-image") && !contains("hush"));
}

TEST_CASE("zygotectl record writes a profile of a run of java") {
  const ZjavaRig rig(default_jdk());
  Command command =
      rig.control(Arguments{"record", "--output", "classes.txt", "--"} + probe("Lifecycle.exitFromThread"));
  command.cwd = rig.folder().path();
  CHECK(run(command).exit_code() == 7);
  CHECK_THAT(read_file(rig.folder() / "classes.txt"), contains("\nLifecycle\n"));
}

}  // namespace zygote::testing
