// Sessions with a shell on a real pty. Each runs under java too, which shows that what it expects is java's behaviour.

#include <csignal>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/proc.h"
#include "tests/support/pty.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kPrompt = "prompt> ";

// An interactive bash in which `$probe METHOD` runs a probe. The launcher is "java", "zjava" or "spawn".
class ShellSession : public Pty {
 public:
  ShellSession(const ZjavaRig& rig, const std::string& launcher, const Arguments& options = {}) {
    Arguments words = Arguments{launcher == "java" ? launcher : program(launcher)} + options + probe("");
    if (launcher == "spawn") words = rig.spawn({.argv = probe("")}).argv;
    shell_.emplace(rig.with_environment(in_session(
        {.argv = {"bash", "--norc", "--noprofile", "--noediting", "+o", "history", "-b", "-i"},
         .env = {{"PS1", std::string(kPrompt)}, {"probe", join(words, " ")}, {"PROMPT_COMMAND", std::nullopt}},
         .cwd = folder_.path()})));
    expect(kPrompt);
  }
  ShellSession(const ShellSession&) = delete;
  ShellSession& operator=(const ShellSession&) = delete;
  ~ShellSession() { hang_up(); }

  [[nodiscard]] const TempDir& folder() const { return folder_; }

  void enter(std::string_view line) {
    type(concat(line, '\n'));
    expect(concat(line, "\r\n"));
  }

  std::string output_of_line(std::string_view line) {
    enter(line);
    return expect(kPrompt);
  }

  // Returns the app's pid.
  int start_shouter(std::string_view line = "$probe Lifecycle.shout") {
    enter(line);
    expect("pid ");
    return parse_integer<int>(expect(" is ready\r\n")).value();
  }

 private:
  TempDir folder_;
  std::optional<Process> shell_;
};

ShellSession each_launcher() { return {ZjavaRig::shared(default_jdk()), GENERATE("java", "zjava", "spawn")}; }

}  // namespace

TEST_CASE("the console exists on a terminal alone, and hides a password") {
  ShellSession session(EACH_RIG(), GENERATE("java", "zjava"));
  CHECK(session.output_of_line("$probe Lifecycle.console") == "console: UTF-8\r\n");
  CHECK(session.output_of_line("$probe Lifecycle.console | cat") == "console: none\r\n");
  session.enter("$probe Lifecycle.password");
  session.expect("password: ");
  session.type("secret\n");
  CHECK(session.expect(kPrompt) == "\r\nlength: 6\r\n");
  CHECK(session.echoes());
}

TEST_CASE("output to a terminal has java's encoding") {
  const ZjavaRig& rig = ZjavaRig::shared(EACH_JDK());
  ShellSession plain(rig, "java", {"-Dfile.encoding=ISO-8859-15"});
  ShellSession forked(rig, "zjava", {"-Dfile.encoding=ISO-8859-15"});
  for (const char* line : {"$probe Context.locale", "$probe Context.locale 2>&1 | cat", "$probe Context.properties",
                           "$probe Lifecycle.console"}) {
    CHECK(forked.output_of_line(concat("cd /; ", line)) == plain.output_of_line(concat("cd /; ", line)));
  }
}

TEST_CASE("a subprocess talks to the user through /dev/tty") {
  ShellSession session = each_launcher();
  session.folder().write("ask", R"(exec </dev/tty >/dev/tty
printf 'name: '; read name
stty -echo; printf 'key: '; read key; stty echo
echo "got $name $key"; cat; echo end)");
  session.enter("$probe Lifecycle.shell 'sh ask' </dev/null >/dev/null 2>&1");
  session.expect("name: ");
  session.type(
      "adx\x7f"
      "a\n");
  CHECK(session.expect("key: ") == "adx\b \ba\r\n");
  session.type("k3y\n");
  CHECK(session.expect("got ada k3y\r\n").empty());
  session.type("\x04");
  CHECK(session.expect(kPrompt) == "end\r\n");
  CHECK(session.echoes());
}

TEST_CASE("modes set through /dev/tty hold for stdin") {
  ShellSession session = each_launcher();
  session.enter(
      "$probe Lifecycle.shell 'stty -icanon -echo </dev/tty; echo set; head -c 1; stty icanon echo </dev/tty'");
  session.expect("set\r\n");
  REQUIRE(wait_until([&] { return !session.echoes(); }));
  session.type("q");
  CHECK(session.expect(kPrompt) == "q");
  CHECK(session.echoes());
}

TEST_CASE("the window's size and its changes reach the app's processes") {
  ShellSession session = each_launcher();
  session.enter(
      R"($probe Lifecycle.shell 'trap "stty size </dev/tty; exit" WINCH; stty size; while sleep 0.05; do :; done')");
  session.expect("24 80\r\n");
  session.resize(50, 132);
  CHECK(session.expect(kPrompt) == "50 132\r\n");
}

TEST_CASE("what is typed ahead is left for the shell") {
  ShellSession session = each_launcher();
  session.enter("$probe Lifecycle.shell 'echo waiting; until [ -e go ]; do sleep 0.1; done'");
  session.expect("waiting\r\n");
  session.enter("echo $((6 * 7))");
  session.folder().write("go", "");
  session.expect(kPrompt);
  CHECK(session.expect(kPrompt) == "42\r\n");
}

TEST_CASE("a pager at the end of a pipeline keeps its keys and its modes, however the app ends") {
  ShellSession session = each_launcher();
  const auto [ending, status] = GENERATE(table<std::string, int>({{"true", 0}, {"kill -KILL $PPID", 137}}));
  session.folder().write("app", "echo started; until [ -e go ]; do sleep 0.05; done; " + ending);
  session.folder().write("pager", R"(read started; stty -icanon -echo </dev/tty; echo paging
echo first $(dd bs=1 count=1 status=none </dev/tty)
cat
echo then $(dd bs=1 count=3 status=none </dev/tty); stty icanon echo </dev/tty)");
  session.enter("{ $probe Lifecycle.shell '. ./app'; echo status $?; } | sh pager");
  session.expect("paging\r\n");
  session.type("a");
  CHECK(session.expect("first a\r\n").empty());

  session.type("bc");  // which nobody reads until the app has ended
  session.folder().write("go", "");
  session.expect(concat("status ", status, "\r\n"));
  CHECK_FALSE(session.echoes());
  session.type("d");
  CHECK(session.expect(kPrompt) == "then bcd\r\n");
}

TEST_CASE("Ctrl-C reaches the app, its subprocesses and the calling script, and no other terminal's") {
  ShellSession session = each_launcher();
  ShellSession other(ZjavaRig::shared(default_jdk()), "spawn");
  other.start_shouter();
  session.start_shouter(R"(sh -c 'trap "echo script too" INT; $probe Lifecycle.shout; echo status $?')");
  session.type("\x03");
  CHECK(session.expect(kPrompt) == "^Chook ran\r\nscript too\r\nstatus 130\r\n");

  session.enter(R"($probe Lifecycle.shell 'trap "echo subprocess too; exit" INT; echo waiting; read line')");
  session.expect("waiting\r\n");
  session.type("\x03");
  session.expect("subprocess too");

  other.enter("still here");
  other.expect("STILL HERE");
}

TEST_CASE("Ctrl-Z stops the app, bg does not let it read, and fg resumes it") {
  ShellSession session = each_launcher();
  const int app = session.start_shouter();
  session.type("\x1a");
  session.expect("Stopped");
  session.expect(kPrompt);
  CHECK(is_stopped(app));
  CHECK(session.output_of_line("echo to the shell") == "to the shell\r\n");

  session.enter("bg; wait %1; echo status $?");
  session.expect(concat("status ", 128 + SIGTTIN));
  session.enter("fg");
  session.expect("Lifecycle.shout\r\n");
  session.enter("resumed");
  session.expect("RESUMED");
  session.type("\x04");
  session.expect("hook ran");
}

TEST_CASE("a job started in the background runs until it reads the terminal") {
  ShellSession session = each_launcher();
  session.enter("$probe Lifecycle.outliveMain & wait $!; echo status $?");
  session.expect("main has ended");
  session.expect("status 0");
  session.enter("$probe Lifecycle.shout & wait $!; echo status $?");
  session.expect(concat("status ", 128 + SIGTTIN));
  session.enter("fg");
  session.expect("Lifecycle.shout\r\n");
  session.type("\x04");
  session.expect("hook ran");
}

TEST_CASE("a subprocess outlives the app that started it") {
  ShellSession session = each_launcher();
  session.output_of_line("$probe Lifecycle.shell '(until [ -e go ]; do sleep 0.05; done; echo survived) &'");
  session.folder().write("go", "");
  CHECK(session.expect("survived").empty());
}

TEST_CASE("a hang-up ends the app") {
  ShellSession session = each_launcher();
  session.enter("$probe Lifecycle.shell 'echo $PPID $$ started; exec sleep 1000'");
  const Arguments pids = split(session.expect(" started"), ' ');
  session.hang_up();
  for (const std::string& pid : pids) CHECK(wait_until([&] { return has_ended(parse_integer<int>(pid).value()); }));
}

TEST_CASE("the terminal's modes come back after a daemon's app is killed") {
  ShellSession session(ZjavaRig::shared(default_jdk()), "spawn");
  // An interactive shell would restore them itself.
  session.enter(R"(sh -c '$probe Lifecycle.shell "stty -echo; kill -KILL \$PPID"; echo status $?')");
  session.expect("status 137");
  CHECK(session.echoes());
}

}  // namespace zygote::testing
