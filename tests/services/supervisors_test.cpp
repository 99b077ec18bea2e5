// Java commands in rc files and in systemd's template unit.

#include <sys/socket.h>

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/services/service_rig.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("init's zygote runs a service's java command, and boots no template for it") {
  const TempDir folder;
  const std::string script = folder.write(
      "board.rc", concat("service zygote ", program("app_process"), " / --zygote --config=", folder / "zygote.json",
                         "\n console\n socket zygote stream 600\n socket zygote_ctl stream 600\n"
                         "service probe -Xmx48m -jar ${jar}\n zygote\n oneshot\n"
                         "on boot\n class_start default\n"));
  folder.write("zygote.json", concat(R"({"cache": "cache", "java_home": ")", default_jdk().home, "\"}"));
  Process init({.argv = {"sh", "-c", R"(exec "$@" 2>&1)", "sh", program("zygote-init"), "--socket-dir",
                         folder / "sockets", "-p", "jar=" + fixture_jar("services"), script}});
  init.read_until("probe: its image is ready");
  output_of({.argv = {program("zygotectl"), "--socket-dir", folder / "sockets", "service", "start", "probe"}});
  init.read_until("probe: starts from its image");
  CHECK(Connection::open(folder / "sockets/zygote_ctl").call<StatusReply>(StatusRequest{}).template_boots == 0);
}

TEST_CASE("an app outlives a crash of the daemon only if its caller has said that it knows the pid") {
  const std::string kind = GENERATE("class", "java command", "checkpoint");
  const bool proceeds = GENERATE(false, true);
  CAPTURE(kind, proceeds);
  const TempDir folder;
  const std::string jar = fixture_jar("services");
  if (kind == "checkpoint") {
    Probe app({.argv = {program("zjava"), "-XX:CRaCCheckpointTo=" + folder / "cr", "-cp", jar, "Probe"},
               .env = {{"PATH", default_jdk().home + "/bin"}}});
    output_of({.argv = {program("zygotectl"), "checkpoint", app.ask("pid")}});
  }
  Daemon daemon(default_jdk(), kind == "checkpoint" ? Arguments{"--restore", folder / "cr"}
                                                    : Arguments{"-cp", jar, "--cache", folder / "cache"});
  SpawnRequest request{.outlives_daemon = true};
  if (kind == "java command") {
    request.java = {"-Xmx48m", "-jar", jar};
  } else {
    request.program.target = "Probe";
  }
  auto [ours, theirs] = unix_socket_pair();
  Connection caller = daemon.connect();
  caller.send_spawn(request, {.numbered = {{STDIN_FILENO, theirs.get()}, {STDOUT_FILENO, theirs.get()}}});
  theirs.reset();
  const pid_t app = caller.expect<StartedReply>().pid;
  const auto answers = [&socket = ours, app] {
    ::send(socket.get(), "pid\n", 4, MSG_NOSIGNAL);
    const std::string expected = concat(app, '\n');
    std::string answer(expected.size(), ' ');
    return ::recv(socket.get(), answer.data(), answer.size(), MSG_WAITALL) > 0 && answer == expected;
  };
  if (proceeds) {
    caller.send(ProceedRequest{});
    REQUIRE(answers());
  }
  daemon.process().signal(SIGKILL);
  daemon.process().wait();
  if (proceeds) {
    CHECK(answers());
    ::kill(app, SIGKILL);
  }
  CHECK(wait_until([&] { return has_ended(app); }));
}

TEST_CASE("the template units take a java command") {
  const std::string kind = GENERATE("user", "system");
  CAPTURE(kind);
  const ServiceRig rig;
  std::filesystem::create_directory_symlink(rig.daemon.folder().path(), rig.files / "zygote");
  const std::string unit = read_file(source_file(concat("init/systemd/", kind, "/zygote-app@.service")));
  std::string line(find_field(unit, "ExecStart=").value());
  line.replace(line.find("%t"), 2, rig.files.path()).replace(line.find("%i"), 2, "web");
  std::string defaults;
  for (const std::string& setting : split(unit, '\n')) {
    if (const auto assignment = find_field(setting, "Environment=")) defaults += concat(*assignment, "; ");
  }
  Probe service({.argv = {"sh", "-c", concat(defaults, "ACCOUNT=$(id -un); exec ", program(""), line)},
                 .env = {{"JAVA", "-Dcolor=red -jar probe.jar a"}},
                 .cwd = rig.files.path()});
  CHECK(service.ask("color") == "red");
  CHECK(service.ask("arguments") == "a");
}

Result check_words(const TempDir& folder, const std::string& words) {
  return run(
      {.argv = {program("zygote-init"), "--check", folder.write("a.rc", concat("service a ", words, "\n zygote\n"))},
       .env = {{"JAVA_HOME", default_jdk().home}},
       .cwd = folder.path()});
}

TEST_CASE("--check names the words that java would reject") {
  const auto [words, fault] = GENERATE(table<std::string, std::string>({
      {"-Xmx64q -jar a.jar", "Invalid maximum heap size: -Xmx64q"},
      {"-XX:+UseSeralGC -jar a.jar", "Unrecognized VM option 'UseSeralGC'"},
      {"-XX:+UseSerialGC -XX:+UseG1GC Main", "Multiple garbage collectors"},
      {"-Xlog:gcc:file=gc.log -jar a.jar", "Invalid tag 'gcc'"},
      {"--add-opens java.base/java.lang -jar a.jar", "--add-opens"},
      {"@words", "Invalid maximum heap size: -Xmx32q"},
      {"--jar a.jar", "Unrecognized option: --jar"},
      {"-Xmx64m -cp a.jar", "runs no program"},
      {"-jar", "runs no program"},
      {"-XX:CRaCRestoreFrom=", "names no folder"},
      {"-Dzygote.service.checkpoint=soon -jar a.jar", "-Dzygote.service.checkpoint: "},
  }));
  const TempDir folder;
  folder.write("words", "-Xmx32q -jar a.jar\n");
  const Result result = check_words(folder, words);
  CHECK(result.exit_code() == 1);
  CHECK_THAT(result.err, contains("a.rc:1: service a: ") && contains(fault));
}

TEST_CASE("--check needs none of a service's files, and runs none of its code") {
  const TempDir folder;
  for (const char* words :
       {"-Xmx64m -jar /missing.jar -Xbad", "-Xmx${heap} -cp ${jars} Main", "-XX:CRaCRestoreFrom=/missing", "@/missing",
        "-javaagent:/missing.jar -Xlog:gc:file=gc.log -p /mods --add-modules a -m a/b.Main",
        "--add-opens a/b=c --add-reads a=d -p /mods -m a/b.Main", "com.example.Main -Xbad"}) {
    CAPTURE(words);
    CHECK(check_words(folder, words).err.empty());
  }
  CHECK(folder_entries(folder.path()) == Arguments{"a.rc"});
}

}  // namespace
}  // namespace zygote::testing
