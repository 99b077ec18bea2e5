// `zygotectl env` routes a shell's Java through zjava, and never changes which JDK runs.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "tests/setup/session.h"

namespace zygote::testing {
namespace {

// Makes a JDK whose tools only print its name.
std::string make_named_jdk(const TempDir& folder, const std::string& path) {
  const std::string name(file_name(path));
  folder.write(path + "/release", "JAVA_VERSION=\"11\"\n");
  folder.write(concat(path, "/only-in-", name), "");
  for (const char* tool : {"/bin/java", "/bin/javac", "/bin/jar"}) {
    folder.write(path + tool, concat("#!/bin/sh\necho ", name, '\n'), 0755);
  }
  return folder / path;
}

// Each line of output names the JDKs that `java` and a tool such as Maven would get.
constexpr const char* kShowJdks = R"sh(
show() { echo "$(java) $("${JAVA_HOME:+$JAVA_HOME/bin/}java")"; }
)sh";

// As in SDKMAN, `use` edits its own entry of PATH where it stands, and `default` moves a link that all shells share.
constexpr const char* kSdkman = R"sh(
candidates=$HOME/sdkman/java
sdk_default() { ln -sfn "$1" "$candidates/current"; }
sdk_use() {
  export JAVA_HOME=$candidates/$1
  PATH=$(echo "$PATH" | sed -E "s!$candidates/[^/]+!$JAVA_HOME!g")
}
sdk_default one
export JAVA_HOME=$candidates/current PATH=$candidates/current/bin:$PATH
)sh";

// As in jenv, a shim reads the choice on each call, and a plugin may export it before each prompt.
constexpr const char* kJenv = R"sh(
mkdir shims
printf '#!/bin/sh\nexec "$HOME/sdkman/java/$(cat "$HOME/.java-version")/bin/java" "$@"\n' >shims/java
chmod +x shims/java
jenv_local() { echo "$1" >.java-version; }
prompt() { export JAVA_HOME=$HOME/sdkman/java/$(cat .java-version); }
jenv_local one
PATH=$HOME/shims:$PATH
)sh";

std::string switches(const std::string& manager, const std::string& steps) {
  const ZjavaRig rig(default_jdk());
  for (const char* name : {"one", "two", "three"}) make_named_jdk(rig.folder(), concat("sdkman/java/", name));
  Command command = in_shell(rig, kShowJdks + manager + steps, GENERATE("bash", "zsh"));
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  return output_of(command);
}

std::string linked_home(const ZjavaRig& rig, const std::string& jdk) {
  Command command = rig.control({"env", "--print-home"});
  command.env["JAVA_HOME"] = jdk;
  const std::string line = output_of(command);
  return line.substr(0, line.size() - 1);
}

}  // namespace

TEST_CASE("env routes java through zjava in each shell, changes nothing the second time, and is undone by --off") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  const std::string shell = GENERATE("bash", "zsh", "fish", "sh");
  const bool has_java_home = GENERATE(false, true);
  CAPTURE(shell, has_java_home);
  Command command = in_shell(rig, R"sh(
    env | grep -v ^_= | sort >before
    eval "$(zygotectl env)"
    java -cp "$PROBES" Probe Context.launcher
    "$JAVA_HOME/bin/java" -cp "$PROBES" Probe Context.launcher
    test -x "$JAVA_HOME/bin/jar" && test -f "$JAVA_HOME/lib/modules" && echo whole
    env | grep -v ^_= | sort >once
    eval "$(zygotectl env)"
    env | grep -v ^_= | sort | diff once -
    eval "$(zygotectl env --off)"
    env | grep -v ^_= | sort | diff before -
    zygotectl env --off)sh",
                             shell);
  command.env["PROBES"] = fixture_jar("probes");
  if (has_java_home) command.env["JAVA_HOME"] = default_jdk().home + "/";
  CHECK(run(command) == Result{.out = "forked\nforked\nwhole\n"});
}

TEST_CASE("odd paths stay text in each shell") {
  const ZjavaRig rig(default_jdk());
  const std::string odd = "it's \"$(touch bad)\" `touch bad` \\' \\\\ * {a,b} ~ !!;\n\xc3\xa9\\";
  const std::string jdk = make_named_jdk(rig.folder(), odd + "/one");
  Command command = in_shell(rig, R"sh(
    eval "$(zygotectl env 2>/dev/null)"
    "$JAVA_HOME/bin/java"
    printenv PATH
    eval "$(zygotectl env --off)"
    printenv JAVA_HOME)sh",
                             GENERATE("bash", "zsh", "fish", "sh"));
  const std::string path = concat(command.env["PATH"].value(), ':', jdk);
  command.env["PATH"] = path;
  command.env["JAVA_HOME"] = jdk;
  command.env["ZYGOTE_DIR"] = rig.folder() / odd;
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  CHECK(run(command) == Result{.out = concat("one\n", rig.folder() / odd, "/jdks/bin:", path, '\n', jdk, '\n')});
  CHECK_FALSE(std::filesystem::exists(rig.folder() / "bad"));
}

TEST_CASE("a JDK of links runs its own JDK, whatever the environment and argv[0] say") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig& rig = ZjavaRig::shared(jdk);
  const TempDir folder;
  const std::string other = make_named_jdk(folder, "other");
  const std::string home = linked_home(rig, jdk.home);
  std::filesystem::create_symlink(home + "/bin/java", folder / "shortcut");
  for (const std::string& path : {home + "/bin/java", std::string("./java"), folder / "shortcut"}) {
    CHECK(run(rig.with_environment(
              {.argv = Arguments{"bash", "-c", R"(exec -a other "$0" "$@")", path} + probe("Context.launcher"),
               .env = {{"PATH", other + "/bin"}, {"JAVA_HOME", other}, {"JAVACMD", path}},
               .cwd = home + "/bin"})) == Result{.out = "forked\n"});
  }
  // -Xrs keeps zjava from building images for these, which takes long for javac.
  const Arguments bare{"env", "-i", "ZYGOTE_DIR=" + rig.folder().path()};
  for (const auto& [tool, option] : {std::pair("java", "-Xrs"), std::pair("javac", "-J-Xrs")}) {
    CHECK(output_of({.argv = bare + Arguments{concat(home, "/bin/", tool), option, "--version"}}) ==
          output_of({.argv = bare + Arguments{jdk.tool(tool), option, "--version"}}));
  }
}

TEST_CASE("zjava and zygoted find the real JDK behind a JDK of links") {
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  const std::string home = linked_home(rig, default_jdk().home);
  const TempDir folder;
  const std::string other = make_named_jdk(folder, "other") + "/bin";
  CHECK(output_of(rig.zjava({.argv = probe("Context.launcher"), .env = {{"PATH", concat(home, "/bin:", other)}}})) ==
        "forked\n");
  CHECK(output_of(rig.zjava({.argv = probe("Context.launcher"), .env = {{"PATH", "/none"}, {"JAVA_HOME", home}}})) ==
        "forked\n");
  const Daemon daemon({default_jdk().release, home}, {"--spares", "0"});
  CHECK_THAT(output_of(daemon.control({"status"})),
             contains(concat(' ', canonical_path(default_jdk().home).value(), '\n')));
}

TEST_CASE("SDKMAN's later choices hold, with env on and after --off") {
  CHECK(switches(kSdkman, R"sh(
    eval "$(zygotectl env)"; show
    sdk_default two; show
    sdk_use three; show
    eval "$(zygotectl env)"; show; readlink "$JAVA_HOME/bin/.jdk" | sed "s,$candidates/,,"
    sdk_use one; show
    eval "$(zygotectl env --off)"; show; command -v java | sed "s,$candidates/,,")sh") ==
        "one one\ntwo two\nthree three\nthree three\nthree\none one\none one\none/bin/java\n");
}

TEST_CASE("jenv's later choices hold, whether or not it exports JAVA_HOME") {
  CHECK(switches(kJenv, R"sh(
    eval "$(zygotectl env 2>note)"; show; grep -c 'shims/java is a script' note
    jenv_local two; show
    prompt; eval "$(zygotectl env)"; show
    jenv_local three; prompt; show
    eval "$(zygotectl env --off)"; show)sh") == "one one\n1\ntwo two\ntwo two\nthree three\nthree three\n");
}

TEST_CASE("a JDK of links that jenv has been given runs from images") {
  const ZjavaRig rig(default_jdk());
  Command command = in_shell(rig, concat("home=$(zygotectl env --print-home)", kJenv, R"sh(
    mkdir -p sdkman/java; ln -s "$home" sdkman/java/one
    eval "$(zygotectl env 2>note)"
    shims/java -cp "$PROBES" Probe Context.launcher
    ZYGOTE_REQUIRE_FORK= java -cp "$PROBES" Probe Context.launcher)sh"));
  command.env["PROBES"] = fixture_jar("probes");
  CHECK(run(command) == Result{.out = "forked\nforked\n"});
}

TEST_CASE("a JAVA_HOME and a PATH that name different JDKs go on doing so") {
  CHECK(switches(kSdkman, R"sh(JAVA_HOME=$candidates/two; eval "$(zygotectl env)"; show)sh") == "one two\n");
}

TEST_CASE("a JDK of links keeps its path through upgrades, and fails if its JDK is gone") {
  const ZjavaRig rig(default_jdk());
  const TempDir& folder = rig.folder();
  std::filesystem::create_symlink(make_named_jdk(folder, "old"), folder / "jdk");
  const std::string home = linked_home(rig, folder / "jdk");
  const Command java = rig.with_environment({.argv = {home + "/bin/java"}, .env = {{"ZYGOTE_REQUIRE_FORK", "0"}}});
  std::filesystem::remove_all(folder / "old");
  const Result gone = run(java);
  CHECK(gone.exit_code() == 125);
  CHECK_THAT(gone.err, contains(concat("stands for the JDK at ", folder / "jdk", ", which has no bin/java")));

  std::filesystem::remove(folder / "jdk");
  std::filesystem::create_symlink(make_named_jdk(folder, "new"), folder / "jdk");
  CHECK(output_of(java) == "new\n");
  CHECK(linked_home(rig, folder / "jdk") == home);
  CHECK(std::filesystem::exists(home + "/only-in-new"));
  CHECK_FALSE(std::filesystem::is_symlink(home + "/only-in-old"));

  // A zygote in another place takes over every JDK, and not only the one that it is asked for.
  const std::string moved = folder.make_folder("moved/bin");
  for (const char* name : {"zjava", "zygotectl"}) std::filesystem::copy(program(name), moved);
  output_of(rig.with_environment({.argv = {moved + "/zygotectl", "env"}}));
  CHECK(canonical_path(home + "/bin/java") == moved + "/zjava");
}

TEST_CASE("many shells can start at once, and a deleted folder comes back") {
  const ZjavaRig rig(default_jdk());
  const std::string script = R"sh(
    for shell in $(seq 12); do (eval "$(zygotectl env)"; ls -A "$JAVA_HOME/bin" | md5sum) & done | uniq -c | wc -l
    eval "$(zygotectl env)"
    rm -r jdks
    eval "$(zygotectl env)"
    "$JAVA_HOME/bin/javac" --version | cut -c 1-5
    ls jdks | wc -l)sh";
  CHECK(run(in_shell(rig, script)) == Result{.out = "1\njavac\n3\n"});
}

TEST_CASE("the links go in a private folder under HOME, and never beside the locks") {
  const ZjavaRig rig(default_jdk());
  Command command = in_shell(rig, "umask 0; zygotectl env --print-home");
  command.env["ZYGOTE_DIR"] = std::nullopt;
  command.env["XDG_RUNTIME_DIR"] = rig.folder().path();
  const std::string home(trim(output_of(command)));
  CHECK(parent_folder(home) == rig.folder() / ".local/share/zygote/jdks");
  CHECK(std::filesystem::status(home).permissions() == std::filesystem::perms::owner_all);
  command.env["HOME"] = std::nullopt;
  const Result homeless = run(command);
  CHECK(homeless.out.empty());
  CHECK_THAT(homeless.err, contains("set XDG_DATA_HOME or ZYGOTE_DIR to a private folder"));
}

TEST_CASE("env says what is wrong, and prints no command") {
  const ZjavaRig rig(default_jdk());
  const auto refusal = [&](const std::string& script) {
    const Result result = run(in_shell(rig, script));
    CHECK(result.exit_code() == 125);
    CHECK(result.out.empty());
    return result.err;
  };
  CHECK_THAT(refusal("JAVA_HOME=/none zygotectl env"), contains("JAVA_HOME does not name a JDK"));
  CHECK_THAT(refusal("PATH=/none $(command -v zygotectl) env"), contains("no java on PATH"));
  CHECK_THAT(refusal("zygotectl env --shell csh"), contains("csh"));
  CHECK_THAT(refusal("ZYGOTE_DIR=a:b zygotectl env"), contains("colon"));
  CHECK_THAT(refusal("mkdir -m 777 open; ZYGOTE_DIR=open/z zygotectl env"),
             contains("another user can change " + rig.folder() / "open"));
  CHECK_THAT(refusal("chmod 1777 \"$(zygotectl env --print-home)/bin\"; zygotectl env"), contains("another user can"));
  if (::geteuid() != 0) return skip("giving a folder away needs root");
  CHECK_THAT(refusal("mkdir -p theirs/z; chown 1900001 theirs; ZYGOTE_DIR=theirs/z zygotectl env"),
             contains("another user can change " + rig.folder() / "theirs"));
}

TEST_CASE("another user's link beside a link to zjava does not choose the JDK") {
  if (::geteuid() != 0) return skip("giving a link away needs root");
  const ZjavaRig& rig = ZjavaRig::shared(default_jdk());
  const TempDir folder;
  std::filesystem::create_symlink(program("zjava"), folder / "java");
  std::filesystem::create_symlink(make_named_jdk(folder, "theirs"), folder / ".jdk");
  REQUIRE(::lchown((folder / ".jdk").c_str(), 1900001, 1900001) == 0);
  CHECK(output_of(rig.with_environment({.argv = Arguments{folder / "java"} + probe("Context.launcher")})) ==
        "forked\n");
}

}  // namespace zygote::testing
