// zjava's own files and processes do no harm, whatever the caller's limits and the state of its folders.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "protocol/profile.h"
#include "tests/differential/zjava_rig.h"

namespace zygote::testing {
namespace {

Command launcher_probe() { return {.argv = Arguments{"-XX:-UsePerfData"} + probe("Context.launcher")}; }

Command under_limit(__rlimit_resource_t resource, rlim_t soft, Command command = launcher_probe()) {
  command.argv.insert(command.argv.begin(), "-Xmx32m");
  command.before_exec = [resource, soft] {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = soft;
    ::setrlimit(resource, &limit);
  };
  return command;
}

// Either launcher may have run it.
void check_unharmed(const Command& command) {
  const Result result = run(command);
  INFO(command << '\n' << result);
  CHECK((result == Result{.out = "java\n"} || result == Result{.out = "forked\n"}));
}

bool comes_to_fork(const ZjavaRig& rig, const Command& command) {
  check_unharmed(rig.unforced(command));
  rig.await_builds();
  return run(rig.unforced(command)) == Result{.out = "forked\n"};
}

std::vector<std::string> files_of(const ZjavaRig& rig) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(rig.folder().path())) {
    if (!entry.is_directory()) files.push_back(entry.path());
  }
  return files;
}

// Leaves each file that zjava ever makes for the command, and no builder.
std::vector<std::string> use_and_stop(const ZjavaRig& rig) {
  output_of(rig.unforced(launcher_probe()));
  rig.await_builds();
  for (int call = 0; call < 3; ++call) REQUIRE(output_of(rig.unforced(launcher_probe())) == "forked\n");
  rig.folder().write(concat("run/", rig.await_builds().at(0).key, "/refused"), "");
  return files_of(rig);
}

}  // namespace

TEST_CASE("a limit on file size holds the program alone") {
  const ZjavaRig rig(default_jdk());
  std::string entries;
  while (entries.size() < 100'000) entries += "0123456789abcdef\n";
  std::filesystem::permissions(rig.folder().make_folder("run"), std::filesystem::perms::owner_all);
  const rlim_t bytes = GENERATE(0U, 10U, 65536U);
  for (const char* journal : {"run/wanted", "run/fallbacks"}) rig.folder().write(journal, entries);
  const Command command = under_limit(RLIMIT_FSIZE, bytes);
  for (int call = 0; call < 3; ++call) check_unharmed(rig.unforced(command));
  CHECK(rig.await_builds().empty());
  output_of(rig.zjava(under_limit(RLIMIT_FSIZE, RLIM_INFINITY)));
  for (int call = 0; call < 3; ++call) CHECK(output_of(rig.unforced(command)) == "forked\n");
  CHECK(run(rig.zjava(
            under_limit(RLIMIT_FSIZE, bytes, {.argv = Arguments{"-XX:-UsePerfData"} + probe("Context.kernel")}))) ==
        run(rig.java(
            under_limit(RLIMIT_FSIZE, bytes, {.argv = Arguments{"-XX:-UsePerfData"} + probe("Context.kernel")}))));
}

TEST_CASE("a tight limit on threads or address space leaves the command to java") {
  const ZjavaRig rig(default_jdk());
  constexpr rlim_t kAmpleBytes = rlim_t{3500} << 20U;
  for (const auto& [command, reason] : {std::pair(under_limit(RLIMIT_NPROC, 200), "processes and threads"),
                                        std::pair(under_limit(RLIMIT_AS, kAmpleBytes), "address space"),
                                        std::pair(under_limit(RLIMIT_DATA, kAmpleBytes), "data size")}) {
    Command frugal = command;
    frugal.env["MALLOC_ARENA_MAX"] = "1";
    const Result expected = run(rig.java(frugal));
    for (int call = 0; call < 3; ++call) CHECK(run(rig.unforced(frugal)) == expected);
    CHECK_THAT(run(rig.zjava(frugal)).err, contains(reason));
  }
  CHECK(rig.templates().empty());
  CHECK(output_of(rig.zjava(under_limit(RLIMIT_NOFILE, 20))) == "forked\n");
  check_unharmed(rig.unforced(under_limit(RLIMIT_NOFILE, 6)));
}

TEST_CASE("whatever has become of zjava's files, the command runs and comes to be forked again") {
  const ZjavaRig rig(default_jdk());
  const std::string damage = GENERATE("FIFO", "folder", "zeros", "text", "huge", "empty");
  INFO(damage);
  for (const std::string& file : use_and_stop(rig)) {
    const bool is_settings = file.ends_with("zjava.json");
    if (is_settings && (damage == "text" || damage == "huge")) continue;
    std::filesystem::remove(file);
    if (damage == "FIFO") {
      REQUIRE(::mkfifo(file.c_str(), 0600) == 0);
    } else if (damage == "folder") {
      std::filesystem::create_directory(file);
    } else if (!file.ends_with("refused")) {
      replace_file(file, damage == "zeros" ? std::string(4096, '\0') : damage == "text" ? "not ours at all" : "");
      if (damage == "huge") std::filesystem::resize_file(file, uintmax_t{1} << 36U);
    }
  }
  CHECK(comes_to_fork(rig, launcher_probe()));
  const std::string profile = rig.folder() / "profiles/" + folder_entries(rig.folder() / "profiles").at(0);
  CHECK_THAT(join(read_class_list(profile), " "), contains("Probe"));
}

TEST_CASE("in a container, zygotectl sees a builder whose caller has exited") {
  if (!may_make_namespaces()) return skip("needs root with the right to make namespaces");
  const ZjavaRig rig(default_jdk());
  // The shell holds the lock for which a builder waits.
  constexpr const char* kScript = R"(mkdir -p -m 700 "$ZYGOTE_DIR/run"
    exec 9>"$ZYGOTE_DIR/run/background.lock"
    flock 9
    "$@" 9>&-
    "$0" status)";
  Command command = rig.unforced(launcher_probe());
  command.argv = Arguments{"unshare", "--pid", "--fork", "--mount-proc", "sh", "-ec", kScript, program("zygotectl")} +
                 command.argv;
  CHECK_THAT(output_of(command), contains("booting"));
}

TEST_CASE("a child that records is not held up by a FIFO in place of its profile") {
  const ZjavaRig rig(default_jdk());
  REQUIRE(output_of(rig.zjava(launcher_probe())) == "forked\n");
  for (const std::string& name : folder_entries(rig.folder() / "profiles")) {
    const std::string profile = rig.folder() / "profiles/" + name;
    std::filesystem::remove(profile);
    REQUIRE(::mkfifo(profile.c_str(), 0600) == 0);
  }
  CHECK(output_of(rig.zjava(launcher_probe())) == "forked\n");  // the second run is one that records
}

TEST_CASE("a lock that is held on each of zjava's files and folders holds up no command") {
  const ZjavaRig rig(default_jdk());
  for (const std::string& file : use_and_stop(rig)) {
    if (file.ends_with("refused") || file.ends_with(".image")) std::filesystem::remove(file);
  }
  std::vector<UniqueFd> locks;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(rig.folder().path())) {
    REQUIRE(::flock(locks.emplace_back(open_file(entry.path(), O_RDONLY)).get(), LOCK_EX) == 0);
  }
  for (int call = 0; call < 3; ++call) CHECK(output_of(rig.unforced(launcher_probe())) == "java\n");
}

TEST_CASE("a caller's umask does not spoil the folders") {
  const ZjavaRig rig(default_jdk());
  Command command = launcher_probe();
  command.before_exec = [] { ::umask(0777); };
  check_unharmed(rig.unforced(command));
  for (const char* name : {"run", "run/wanted", "run/fallbacks", "profiles", "images"}) {
    CHECK(std::filesystem::status(rig.folder() / name).permissions() != std::filesystem::perms::none);
  }
}

TEST_CASE("a cache that is another user's or no folder is done without") {
  const ZjavaRig rig(default_jdk());
  if (GENERATE(true, false)) {
    rig.folder().write("profiles", "a file");
  } else {
    if (::geteuid() != 0) return skip("giving a folder away needs root");
    REQUIRE(::chown(rig.folder().make_folder("profiles").c_str(), 1900001, 1900001) == 0);
  }
  CHECK(comes_to_fork(rig, launcher_probe()));
  CHECK(folder_entries(rig.folder() / "profiles").empty());
}

TEST_CASE("links in another user's cache lead zjava nowhere") {
  if (::geteuid() != 0) return skip("giving a folder away needs root");
  const ZjavaRig rig(default_jdk());
  const TempDir bait;
  for (const char* name : {"images", "profiles"}) std::filesystem::create_symlink(bait.path(), rig.folder() / name);
  REQUIRE(::chown(rig.folder().path().c_str(), 1900001, 1900001) == 0);
  CHECK(comes_to_fork(rig, launcher_probe()));
  CHECK(folder_entries(bait.path()).empty());
}

TEST_CASE("a disk that is full or read-only leaves the command to java") {
  if (!may_make_namespaces()) return skip("mounting a file system needs root");
  const ZjavaRig rig(default_jdk());
  const std::string spoil =
      GENERATE("cat /dev/zero >$ZYGOTE_DIR/filler 2>/dev/null", "mount -o remount,ro $ZYGOTE_DIR");
  const std::string script = concat(
      "mount -t tmpfs -o size=64k tmpfs $ZYGOTE_DIR && mkdir -m 700 $ZYGOTE_DIR/run $ZYGOTE_DIR/profiles || exit; ",
      spoil, R"(; for call in 1 2 3; do "$@" || exit; done; $CONTROL stop --all)");
  Command command = rig.unforced(launcher_probe());
  command.env["ZYGOTE_DIR"] = rig.folder().make_folder("disk");
  command.env["CONTROL"] = program("zygotectl");
  command.argv = Arguments{"unshare", "--mount", "sh", "-c", script, "-"} + command.argv;
  CHECK(run(command) == Result{.out = "java\njava\njava\n"});
}

}  // namespace zygote::testing
