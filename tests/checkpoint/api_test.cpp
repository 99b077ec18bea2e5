#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "base/text.h"
#include "tests/checkpoint/rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

TEST_CASE("hooks run newest first before a checkpoint, and oldest first after each restore", "[arm]") {
  const CheckpointRig rig(EACH_JDK());
  CHECK(rig.save(app({"Hooks"})) == "restored: false\nbefore c\nbefore b\nbefore a\n");
  for (int restore = 0; restore < 2; ++restore) {
    CHECK(run(rig.restore()) == Result{.out = "after a\nafter b\nafter c\nrestored: true\nshutdown hook\n"});
  }
  CHECK(std::filesystem::exists(rig.folder() / "cr/checkpoint.pages"));
  using std::filesystem::perms;
  CHECK(std::filesystem::status(rig.folder() / "cr").permissions() == perms::owner_all);
  const std::string image = rig.folder() / "cr/checkpoint.image";
  CHECK(std::filesystem::status(image).permissions() == (perms::owner_read | perms::owner_write));
  CHECK(run({.argv = {program("zygotectl"), "image", "--show", image}}).ok());
}

TEST_CASE("if a checkpoint hook throws, all hooks still run, and the program goes on") {
  const CheckpointRig rig(default_jdk());
  CHECK(rig.save(app({"Hooks", "before b", "after a"})) ==
        "restored: false\nbefore c\nbefore b\nbefore a\nafter a\nafter b\nafter c\n"
        "CheckpointException: [before b, after a]\nrestored: false\nshutdown hook\n");
  CHECK(std::filesystem::is_empty(rig.folder() / "cr"));
}

TEST_CASE("if a restore hook throws, the others still run, and the program gets a RestoreException") {
  const CheckpointRig rig(default_jdk());
  rig.save(app({"Hooks", "after b"}));
  CHECK(output_of(rig.restore()) ==
        "after a\nafter b\nafter c\nRestoreException: [after b]\nrestored: true\nshutdown hook\n");
}

TEST_CASE("a restored app has its caller's pid, streams, folder, environment and properties") {
  const CheckpointRig rig(EACH_JDK());
  Command first = rig.start(Arguments{"-Dkept=old", "-Dchanged=old"} + app({"Surroundings"}));
  first.env["GREETING"] = "old";
  first.input = "old input\nunread input\n";
  CHECK_THAT(output_of(first), contains("old input"));

  Command later = rig.restore({"-Dchanged=new"});
  later.env["GREETING"] = "new";
  later.env["LANG"] = "POSIX";
  later.cwd = rig.folder().make_folder("elsewhere");
  later.input = "new input\n";
  Process restored(later);
  restored.close_input();
  const Result result = restored.wait();
  CHECK(result.out == concat(restored.pid(), ' ', later.cwd, " new old new new input\n"));
  CHECK(result.exit_code() == 3);
}

TEST_CASE("a restore may name a main class, and no option that the checkpoint lacks") {
  const CheckpointRig rig(default_jdk());
  rig.save(Arguments{"-Xmx64m"} + app({"Hooks"}));
  CHECK(output_of(rig.restore({"-Xmx64m", "Echo", "one", "two"})) ==
        "after a\nafter b\nafter c\n[one, two]\nrestored: true\nshutdown hook\n");
  CHECK_THAT(run(rig.restore({"-Xmx32m"})).err, contains("-Xmx32m cannot be set in a restore"));
  CHECK_THAT(run(rig.restore({"-m", "jdk.jartool"})).err, contains("but no jar, module or source"));
}

TEST_CASE("CRaC's options work from a variable and from a file") {
  const CheckpointRig rig(default_jdk());
  Command first = rig.zjava(app({"Hooks"}));
  first.env["JAVA_TOOL_OPTIONS"] = "-XX:CRaCCheckpointTo=cr";
  output_of(first);
  rig.folder().write("options", "-XX:CRaCRestoreFrom=cr\r\n");
  CHECK_THAT(output_of(rig.zjava({"@options"})), contains("restored: true"));
}

TEST_CASE("the API exists only with CRaC's options, and with them nothing falls back to java") {
  const CheckpointRig rig(default_jdk());
  Command plain = rig.zjava(app({"Hooks"}));
  plain.env["ZYGOTE_DIR"] = rig.folder().make_folder("cache");
  plain.env["ZYGOTE_REQUIRE_FORK"] = "1";
  CHECK_THAT(run(plain).err, contains("NoClassDefFoundError: jdk/crac/"));

  const auto [command, reason] = GENERATE(table<Arguments, std::string>(
      {{{"-XX:CRaCCheckpointTo=cr", "-XX:+UseZGC", "Hooks"}, "-XX:+UseZGC"},
       {{"-XX:CRaCCheckpointTo=", "Hooks"}, "names no folder"},
       {{"-XX:CRaCRestoreFrom=nowhere"}, "cannot restore nowhere: nowhere/checkpoint.image does not exist"}}));
  const Result result = run(rig.zjava(command));
  CHECK(result.exit_code() == 125);
  CHECK_THAT(result.err, contains(reason));
}

TEST_CASE("a program can take its checkpoint as Spring does on refresh") {
  const CheckpointRig rig(EACH_JDK());
  CHECK(rig.save(app({"Framework", "onRefresh"})) == "stopped\n");
  CHECK(output_of(rig.restore()) == "restarted, with a time of restore\nstarted\n");
}

TEST_CASE("zygotectl takes the checkpoint of a program whose hooks stop all of its threads") {
  const CheckpointRig rig(EACH_JDK());
  Process first(rig.start(app({"Framework", "onRequest"})));
  CHECK(first.read_line() == "started");
  CHECK(run(request_for_checkpoint(first)) == Result{});
  CHECK_FALSE(first.running());
  CHECK(first.wait() == Result{.out = "started\nstopped\n"});

  Process restored(rig.restore());
  CHECK(restored.read_line() == "restarted, with a time of restore");
  CHECK_THAT(run(request_for_checkpoint(restored)).err, contains("takes no checkpoints"));

  const Result missing = run(rig.restore({"Extra"}));
  CHECK(missing.exit_code() == 1);
  CHECK_THAT(missing.err, contains("ClassNotFoundException: Extra"));
  const std::string more =
      compile(rig.folder(), "more",
              {{"Extra.java", "class Extra { public static void main(String[] a) { System.exit(7); } }"}});
  CHECK(run(rig.restore({"-cp", more, "Extra"})).exit_code() == 7);
}

TEST_CASE("a restored app handles a signal that the first caller ignored, and jcmd reaches both") {
  const Jdk jdk = default_jdk();
  const CheckpointRig rig(jdk);
  const auto ask_jcmd = [&jdk](const Process& app) {
    return output_of({.argv = {jdk.tool("jcmd"), concat(app.pid()), "Thread.print"}});
  };
  Command command = rig.start(app({"Framework", "onRequest"}));
  command.before_exec = [] { static_cast<void>(std::signal(SIGHUP, SIG_IGN)); };
  Process first(command);
  first.read_line();
  first.signal(SIGHUP);
  CHECK_THAT(ask_jcmd(first), contains("\"service\""));
  output_of(request_for_checkpoint(first));

  Process restored(rig.restore());
  restored.read_line();
  CHECK_THAT(ask_jcmd(restored), contains("\"service\""));
  restored.signal(SIGHUP);
  CHECK(restored.wait().exit_code() == 128 + SIGHUP);
}

}  // namespace
}  // namespace zygote::testing
