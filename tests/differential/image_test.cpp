// zjava never runs an image that does not fit, and an image that fits works wherever it is restored.

#include <fcntl.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"
#include "tests/support/paths.h"
#include "tests/support/proc.h"
#include "tests/support/time_namespace.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;

constexpr uid_t kStranger = 1'900'001;

// Builds the command's image from a recorded run, so that it is not due to be replaced. Returns its path.
std::string build_image(const ZjavaRig& rig, const Command& command = which_launcher()) {
  output_of(rig.unforced(command));
  REQUIRE(output_of(rig.zjava(command)) == "forked\n");
  return rig.await_builds().at(0).image;
}

// The next call must go to java. The one after it runs from the image, which has been verified or rebuilt.
void check_java_runs_once(const ZjavaRig& rig, const Command& command = which_launcher()) {
  CHECK(run(rig.unforced(command)) == Result{.out = "java\n"});
  rig.await_builds();
  CHECK(run(rig.unforced(command)) == Result{.out = "forked\n"});
}

std::string header_of(const std::string& image) { return output_of({.argv = {"head", "-c", "56", image}}); }

// Changes bytes in place, and leaves the file's size and modification time as they were.
void overwrite(const std::string& path, size_t offset, const std::string& bytes) {
  const std::filesystem::file_time_type time = std::filesystem::last_write_time(path);
  REQUIRE(::pwrite(open_file(path, O_WRONLY).get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) > 0);
  std::filesystem::last_write_time(path, time);
}

// Runs a script in a mount namespace of its own. There "$@" is the command, and $CONTROL is zygotectl.
Result run_with_own_mounts(Command command, const std::string& script) {
  command.argv = Arguments{"unshare", "--mount", "sh", "-ec", script, "-"} + command.argv;
  command.env["CONTROL"] = program("zygotectl");
  return run(command);
}

TEST_CASE("an app has its caller's parent, and the kernel's clock") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  CHECK(rig.compare({.argv = probe("Restored.parent")}).out == concat(::getpid(), '\n'));
  const auto now = [] { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); };
  const int64_t before = now();
  const int64_t seen = std::stoll(output_of(rig.zjava({.argv = probe("Restored.clock")})));
  CHECK((before < seen && seen < now()));
}

TEST_CASE("an app's clock never goes back, and its waits take their time, under an earlier or a later clock") {
  if (!may_make_namespaces()) return skip("a time namespace needs root");
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  output_of(rig.zjava({.argv = probe("Restored.nothing")}));
  for (const std::chrono::seconds start : {0s, 100s, 1'000'000'000s}) {
    const std::string output =
        output_of(rig.zjava({.argv = probe("Restored.clock"), .before_exec = with_clock_at(start)}));
    CHECK(output.ends_with("\nwaited\n"));
    // The template's own clock had run for at least the 50 ms of its boot.
    CHECK(std::chrono::nanoseconds(std::stoll(output)) > std::max<std::chrono::nanoseconds>(start, 50ms));
    CHECK(std::chrono::nanoseconds(std::stoll(output)) < start + wait_timeout());
  }
}

TEST_CASE("a changed C library takes effect even with the same size and time") {
  const ZjavaRig rig(default_jdk());
  const std::string maps = read_file("/proc/self/maps");
  const size_t end = maps.find("/libc.so.6");
  const size_t start = maps.rfind(' ', end) + 1;
  const std::string libc =
      rig.folder().write("lib/libc.so.6", read_file(maps.substr(start, end - start) + "/libc.so.6"));
  const std::string message = "No such file or directory";
  const std::string open_missing = R"(((java.util.function.Supplier<String>) () -> {
      try { return "" + new java.io.FileInputStream("/nowhere"); } catch (Exception e) { return e.getMessage(); }
    }).get())";
  Command missing{.env = {{"LD_LIBRARY_PATH", rig.folder() / "lib"}}};
  missing.argv = {"-cp", compile(rig.folder(), "classes", {{"Open.java", printing_class("Open", open_missing)}}),
                  "Open"};
  REQUIRE_THAT(rig.compare(missing).out, contains(message));
  rig.await_builds();

  overwrite(libc, read_file(libc).find(message), "No SUCH");
  CHECK_THAT(output_of(rig.unforced(missing)), contains("No SUCH"));
  CHECK_THAT(rig.compare(missing).out, contains("No SUCH"));
}

TEST_CASE("an image still fits after it and its jar have been copied elsewhere and back") {
  const ZjavaRig rig(default_jdk());
  const std::string jar = rig.folder().write("app.jar", read_file(fixture_jar("probes")));
  const Command command{.argv = {"-cp", jar, "Probe", "Context.launcher"}};
  const std::string image = build_image(rig, command);
  const std::string header = header_of(image);
  const TempDir elsewhere;
  output_of({.argv = {"sh", "-ec", "cp -r app.jar images $0; rm -r app.jar images run; cp -r $0/* .", elsewhere.path()},
             .cwd = rig.folder().path()});
  check_java_runs_once(rig, command);
  CHECK(header_of(image) == header);
  // A program that finds its jar changed reads its classes again, and does not take the image's.
  const Command mapping{.argv = {"-cp", jar, "Probe", "Context.subprocess", "sh", "-c", "ls -l /proc/$PPID/fd"}};
  CHECK(std::ranges::count_if(split(output_of(rig.zjava(mapping)), '\n'),
                              [&](const std::string& line) { return line.ends_with(jar); }) == 1);
}

TEST_CASE("an image that is truncated, zeroed or another user's is never run") {
  const ZjavaRig rig(default_jdk());
  const std::string image = build_image(rig);
  const auto middle = static_cast<size_t>(std::filesystem::file_size(image) / 2);
  std::filesystem::resize_file(image, middle);
  check_java_runs_once(rig);
  rig.await_builds();

  overwrite(image, 4096, std::string(middle, '\0'));
  const Result shown = run(rig.control({"image", "--show", image}));
  CHECK((shown.exit_code() == 1 && shown.out.find("is damaged") != std::string::npos));
  check_java_runs_once(rig);
  rig.await_builds();

  REQUIRE(::chmod(image.c_str(), 0620) == 0);
  check_java_runs_once(rig);
  rig.await_builds();

  if (::geteuid() != 0) return skip("giving a file away needs root");
  REQUIRE(::chown(image.c_str(), kStranger, kStranger) == 0);
  CHECK_THAT(run(rig.control({"image", "--show", image})).out, contains("belongs to another user"));
  check_java_runs_once(rig);
}

TEST_CASE("an image is not run under another key's name") {
  const ZjavaRig rig(default_jdk());
  const std::string first = build_image(rig, which_launcher(1));
  std::filesystem::rename(first, build_image(rig, which_launcher(2)));
  Command properties = which_launcher(2);
  properties.argv.back() = "Context.properties";
  CHECK_THAT(rig.compare(properties).out, contains("jdk.example: 2"));
}

TEST_CASE("another stack limit or number of processors gets another image") {
  const ZjavaRig rig(default_jdk());
  const std::string image = build_image(rig);
  const auto [reason, change] =
      GENERATE(table<std::string, std::function<void()>>({{"the limit on the stack has changed",
                                                           [] {
                                                             rlimit stack{};
                                                             ::getrlimit(RLIMIT_STACK, &stack);
                                                             stack.rlim_cur = rlim_t{3} << 20U;
                                                             ::setrlimit(RLIMIT_STACK, &stack);
                                                           }},
                                                          {"the size of the machine has changed", [] {
                                                             cpu_set_t one{};
                                                             CPU_SET(static_cast<size_t>(::sched_getcpu()), &one);
                                                             ::sched_setaffinity(0, sizeof one, &one);
                                                           }}}));
  Command show = rig.control({"image", "--show", image});
  CHECK_THAT(output_of(show), contains("yes") && contains(fixture_jar("probes")));
  show.before_exec = change;
  CHECK_THAT(run(show).out, contains(reason));
  Command command = which_launcher();
  command.before_exec = change;
  check_java_runs_once(rig, command);
  CHECK(rig.templates().size() == 2);
}

TEST_CASE("an image is restored where the loader's own stack and vDSO lie") {
  const ZjavaRig rig(default_jdk());
  // With no randomness, each process gets the same addresses.
  const auto fix_addresses = [] { ::personality(ADDR_NO_RANDOMIZE); };
  const Command maps{.argv = probe("Context.read", {"/proc/self/maps"}), .before_exec = fix_addresses};
  REQUIRE_THAT(output_of(rig.zjava(maps)), contains(".image"));
  CHECK(rig.compare({.argv = probe("Context.environment"), .before_exec = fix_addresses}).ok());
  CHECK(output_of(rig.zjava({.argv = probe("Restored.clock"), .before_exec = fix_addresses})).ends_with("waited\n"));
  CHECK(rig.compare({.argv = probe("Context.environment")}).ok());
}

TEST_CASE("if the kernel refuses a step of the restore, java runs") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const ZjavaRig rig(default_jdk());
  build_image(rig);
  const std::string fault = GENERATE("mremap:error=EPERM:when=1", "clone:error=EAGAIN:when=1");
  const auto with_fault = [&](Command command) {
    command.argv = Arguments{"strace", "-o", "/dev/null", "-e", "inject=" + fault} + command.argv;
    return run(command);
  };
  CHECK(with_fault(rig.unforced(which_launcher())) == Result{.out = "java\n"});
  const Result forced = with_fault(rig.zjava(which_launcher()));
  CHECK((forced.exit_code() == 125 && forced.err == "zjava: the image could not be restored\n"));
}

TEST_CASE("an image is restored from a noexec or a read-only cache") {
  if (!may_make_namespaces()) return skip("mounting a file system needs root");
  const ZjavaRig rig(default_jdk());
  const std::string header = header_of(build_image(rig));
  const std::string option = GENERATE("noexec", "ro");
  const std::string script =
      concat("cd $ZYGOTE_DIR; touch images/*; mount --bind images images; mount -o remount,bind,", option,
             R"( images; "$@"; "$@"; unset ZYGOTE_REQUIRE_FORK; "$@"; find . -name '*.image' | wc -l)");
  CHECK(run_with_own_mounts(rig.zjava(which_launcher()), script) == Result{.out = "forked\nforked\nforked\n1\n"});
  CHECK(header_of(rig.await_builds().at(0).image) == header);
}

TEST_CASE("a user with no account builds an image, or uses one that root has shared") {
  if (::geteuid() != 0) return skip("changing the user needs root");
  const ZjavaRig rig(default_jdk());
  const TempDir& folder = rig.folder();
  output_of({.argv = {"cp", "-a", installed_file("bin"), installed_file("lib"), fixture_jar("probes"), folder.path()}});
  const auto zjava = [&](const std::string& method) {
    Command command = rig.zjava({.argv = {"-cp", folder / "probes.jar", "Probe", method}, .cwd = "/"});
    command.argv.front() = folder / "bin/zjava";
    command.env["ZYGOTE_DIR"] = std::nullopt;
    command.env["XDG_CACHE_HOME"] = folder / "cache";
    command.env["XDG_RUNTIME_DIR"] = folder / "runtime";
    return command;
  };
  folder.make_folder("cache");
  folder.make_folder("runtime");
  const bool is_shared = GENERATE(false, true);
  if (is_shared) output_of(zjava("Context.launcher"));
  output_of({.argv = {"sh", "-ec", concat("rm -rf runtime/*; chmod -R a+rX .; chown ", kStranger, " runtime")},
             .cwd = folder.path()});

  Command command = zjava("Context.properties");
  command.account = Account{.uid = kStranger, .gid = kStranger};
  CHECK_THAT(output_of(command), contains("user.name: ?"));
  const auto is_image = [](const std::string& name) { return name.ends_with(".image"); };
  CHECK(std::ranges::any_of(folder_entries(folder / "runtime/zygote/images"), is_image) == !is_shared);
  command.argv = {folder / "bin/zygotectl", "stop", "--all"};
  output_of(command);
}

TEST_CASE("a disk that fills up during the save is left with no image, and the command runs") {
  if (!may_make_namespaces()) return skip("mounting a file system needs root");
  const ZjavaRig rig(default_jdk());
  rig.folder().make_folder("images");
  const Result result = run_with_own_mounts(rig.zjava(which_launcher()), R"(
    mount -t tmpfs -o size=4m,mode=700 tmpfs $ZYGOTE_DIR/images
    "$@" || ls $ZYGOTE_DIR/images
    unset ZYGOTE_REQUIRE_FORK; "$@")");
  CHECK(result.out == "java\n");
  CHECK_THAT(result.err, contains("No space left on device"));
}

TEST_CASE("a kill during the save leaves no image, and the next build removes the rest") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const ZjavaRig rig(default_jdk());
  Command killed = rig.zjava(which_launcher());
  killed.argv = Arguments{"strace",      "-f", "--seccomp-bpf",           "-o", "/dev/null", "-e",
                          "trace=fsync", "-e", "inject=fsync:signal=KILL"} +
                killed.argv;
  CHECK(run(killed).exit_code() == 125);
  const Arguments left = folder_entries(rig.folder() / "images");
  CHECK((left.size() == 1 && left.front().ends_with(".draft")));
  CHECK(output_of(rig.zjava(which_launcher())) == "forked\n");
  CHECK_THAT(join(folder_entries(rig.folder() / "images"), " "), !contains(".draft"));
}

TEST_CASE(
    "a short run starts with its pages copied, creates the idle threads late, and leaves its memory to a helper") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const ZjavaRig rig(default_jdk());
  const Command command{.argv = probe("Restored.nothing")};
  output_of(rig.unforced(command));
  for (int call = 0; call < 4; ++call) output_of(rig.zjava(command));
  Command traced = rig.zjava(command);
  traced.argv =
      Arguments{"strace", "-f", "-o", rig.folder() / "calls", "-e", "trace=clone,madvise,futex"} + traced.argv;
  output_of(traced);
  const std::string calls = read_file(rig.folder() / "calls");
  const size_t main_thread = calls.find("CLONE_THREAD");
  CHECK(calls.find("MADV_POPULATE_WRITE") < main_thread);
  // The first thread waits for a need to arise before it creates the others.
  CHECK(calls.find("tv_nsec=5000000}", main_thread) < calls.find("CLONE_THREAD", main_thread + 1));
  if (link_target(AT_FDCWD, "/proc/self/ns/pid") == "pid:[4026531836]" && proc_status(::getpid(), "Seccomp:") == "0") {
    CHECK_THAT(calls, contains("flags=CLONE_VM|SIGCHLD"));
  }
  CHECK(run(rig.zjava({.argv = probe("Restored.awaitThreads")})) == Result{});
}

}  // namespace
}  // namespace zygote::testing
