// The logs that zygote-init keeps, and `zygotectl logs`.

#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>
#include <regex>

#include "base/files.h"
#include "base/text.h"
#include "tests/init/running_init.h"
#include "tests/init/zygote_setup.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

Command logs_of(const RunningInit& init, const Arguments& words) {
  return zygotectl(Arguments{"logs", "--socket-dir", init.socket("")} + words);
}

std::string without_times_and_pids(const std::string& log) {
  return std::regex_replace(log, std::regex(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z | \(pid \d+\))"), "");
}

TEST_CASE("a service's output goes to its own log, as plain text") {
  RunningInit init;
  init.folder().write("talk", R"(printf 'a\tb\r\n\033[2J\302\233 \303\251\rinit: ready\n'; printf last >&2; exit 3)");
  init.boot(
      "on boot\n exec_start a\n exec_start b\nservice a /bin/sh talk\nservice b echo other\nservice c true\n "
      "console\n");
  CHECK(without_times_and_pids(output_of(logs_of(init, {"a"}))) ==
        "init: started\n| a\tb\n| \\x1b[2J\\xc2\\x9b é\\x0dinit: ready\n| last\ninit: failed: exited with status 3\n");
  CHECK_THAT(run(logs_of(init, {"c"})).err, contains("service c has no log"));
  CHECK_THAT(run(logs_of(init, {"../a"})).err, contains("there is no service"));
}

TEST_CASE("a log keeps the newest lines within its size, whatever their length") {
  RunningInit init;
  init.boot(
      "on boot\n exec_start a\nservice a /bin/sh -c \"head -c 300000 /dev/zero; echo; seq 20000\"\n log_size 64K\n",
      {"--log-dir", "kept"});
  CHECK(folder_entries(init.folder() / "kept").size() == 2);
  const std::string log = output_of(logs_of(init, {"a"}));
  CHECK((log.size() > 32 << 10 && log.size() <= 64 << 10));
  const std::vector<std::string> lines = split(without_times_and_pids(log), '\n');
  std::vector<std::string> expected;
  for (size_t number = 20003 - lines.size(); number <= 20000; ++number) expected.push_back(concat("| ", number));
  CHECK(lines == expected + Arguments{"init: exited with status 0", ""});
}

TEST_CASE("following a log misses no line when the file is renamed or the service restarts") {
  RunningInit init;
  init.boot("service a seq 500\n oneshot\n log_size 64K\n");
  Process follower(logs_of(init, {"a", "--follow"}));
  std::string expected = "init: started\n";
  for (int number = 1; number <= 500; ++number) expected += concat("| ", number, '\n');
  for (int round = 0; round < 6; ++round) {
    init.properties().set("ctl.start", "a");
    CHECK(without_times_and_pids(follower.read_until("status 0\n")) == expected + "init: exited with status 0\n");
  }
}

TEST_CASE("a service of another user can open /dev/stdout, and other users cannot read its log") {
  if (!may_run_as_stranger()) return skip("needs root, and a build that other users can reach");
  RunningInit init;
  init.boot("on boot\n exec_start a\nservice a /bin/sh -c \"echo secret >/dev/stdout\"\n user 61010\n");
  CHECK_THAT(output_of(logs_of(init, {"a"})), contains("| secret\n"));
  Command stranger = logs_of(init, {"a"});
  stranger.account = kStranger;
  const Result result = run(stranger);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, contains("Permission denied"));
}

TEST_CASE("a log folder that others may write is refused, and the service still runs") {
  RunningInit init;
  init.boot("on boot\n exec_start a\nservice a /bin/sh -c \"seq 100000; echo yes >ran\"\n",
            {"--log-dir", init.folder().path()});
  CHECK(init.await_file("ran") == "yes");
  CHECK_THAT(init.log(), contains("cannot write the log of a: another user could replace"));
  CHECK_FALSE(std::filesystem::exists(init.folder() / "a.log"));
  init.folder().write("a.log", "forged\n");
  CHECK_THAT(run(logs_of(init, {"a"})).err, contains("another user could replace"));
}

TEST_CASE("only a regular file in a folder of init's is read as a log") {
  RunningInit init;
  init.boot("service a true\n", {"--log-dir", "kept"});
  const std::string folder = init.folder().make_folder("kept");
  const std::string log = folder + "/a.log";
  ::chmod(folder.c_str(), 0700);
  std::filesystem::create_symlink(init.folder().write("secret", "secret\n"), log);
  CHECK_THAT(run(logs_of(init, {"a"})).err, contains("cannot read"));
  std::filesystem::remove(log);
  REQUIRE(::mkfifo(log.c_str(), 0600) == 0);
  CHECK_THAT(run(logs_of(init, {"a"})).err, contains("is not a regular file"));
  if (::chown(folder.c_str(), 1'900'001, 0) != 0) return skip("giving a folder away needs root");
  CHECK_THAT(run(logs_of(init, {"a"})).err, contains("another user could replace"));
}

TEST_CASE("the logs' pipes do not use up init's descriptors") {
  RunningInit init;
  std::string script = "on boot\n class_start default\n";
  for (int number = 0; number < 80; ++number) script += concat("service s", number, " sleep 600\n");
  init.boot(script, {}, {.before_exec = [] {
              const rlimit limit{.rlim_cur = 64, .rlim_max = 256};
              ::setrlimit(RLIMIT_NOFILE, &limit);
            }});
  CHECK(std::ranges::count(init.properties().reports(), "ready", &ServiceReport::health) == 80);
}

}  // namespace
}  // namespace zygote::testing
