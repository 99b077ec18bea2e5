// A service takes its checkpoint, starts from it, and starts afresh when it no longer fits.

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "base/files.h"
#include "base/paths.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "tests/services/service_rig.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// A question that the app has read but not answered would be part of its checkpoint.
void await_restore(pid_t app) {
  REQUIRE(wait_until([&] {
    return try_read_file(concat("/proc/", app, "/maps")).value_or("").find("checkpoint.image") != std::string::npos;
  }));
}

// Makes the checkpoint with zjava, in the folder "saved". Returns the app's answer to "boot".
std::string make_checkpoint_by_hand(const ServiceRig& rig) {
  rig.files.write("options", "-Dshape=round");
  Probe app({.argv = {program("zjava"), "-XX:CRaCCheckpointTo=saved", "-Xmx48m", "-Dcolor=red", "@options", "-jar",
                      "probe.jar", "a"},
             .env = {{"PATH", default_jdk().home + "/bin"}},
             .cwd = rig.files.path()});
  std::string boot = app.ask("boot");
  output_of({.argv = {program("zygotectl"), "checkpoint", app.ask("pid")}});
  return boot;
}

TEST_CASE("a service takes a checkpoint when its command succeeds, and goes on with the same pid") {
  const ServiceRig rig("", EACH_JDK());
  const Arguments words{"-Dzygote.service.checkpoint_command=sh -c 'until test -e go; do sleep 0.05; done'", "-jar",
                        "probe.jar"};
  const Command command = without_fallback(rig.java(words));
  Probe first(command);
  const std::string boot = first.ask("boot");
  const pid_t pid = first.pid();
  CHECK(first.ask("children") == "0");
  rig.files.write("go", "");
  rig.await_log("probe: its checkpoint is saved");
  await_restore(pid);
  CHECK(first.ask("boot") == boot);
  CHECK(first.pid() == pid);
  first.client().signal(SIGTERM);
  const Result end = first.client().wait();
  CHECK(end.exit_code() == 143);
  CHECK(end.err.empty());

  Probe second(command);
  CHECK(second.ask("origin") == "checkpoint");
  CHECK(second.ask("boot") == boot);
  CHECK(rig.daemon.status().template_boots == 0);
}

TEST_CASE("a service whose checkpoint does not fit starts afresh, says why, and takes another") {
  const ServiceRig rig;
  Arguments words{"-Dzygote.service.checkpoint=manual", "-jar", "probe.jar"};
  const auto start_and_save = [&] {
    Probe service(without_fallback(rig.java(words)));
    CHECK(service.ask("origin") == "template");
    const std::string boot = service.ask("boot");
    output_of({.argv = {program("zygotectl"), "checkpoint", service.ask("pid")}});
    CHECK(Probe(rig.java(words)).ask("boot") == boot);
  };
  start_and_save();
  rig.upgrade_jar();
  start_and_save();
  rig.await_log(concat("probe: starts afresh: ", rig.files / "probe.jar", " has changed"));
  words.emplace_back("argument");
  start_and_save();
  rig.await_log("probe: starts afresh: its command or its working directory has changed");
  for (const char* ending : {".image", ".command"}) {
    REQUIRE(rig.cached(ending).size() == 1);
    const std::string path = rig.cached(ending).front();
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    start_and_save();
  }
}

TEST_CASE("a checkpoint is taken after the time that the setting gives, in the folder that CRaC's option names") {
  const ServiceRig rig;
  const Command command = rig.java({"-XX:CRaCCheckpointTo=own", "-Dzygote.service.checkpoint=1s", "-jar", "probe.jar"});
  const Probe first(command);
  rig.await_log("probe: its checkpoint is saved");
  CHECK(std::filesystem::exists(rig.files / "own/checkpoint.image"));
  CHECK(Probe(command).ask("origin") == "checkpoint");
}

TEST_CASE("a named checkpoint that no longer fits gives way to the command that is saved in it") {
  const ServiceRig rig;
  const std::string boot = make_checkpoint_by_hand(rig);
  Command command = rig.java({"-XX:CRaCRestoreFrom=" + rig.files / "saved", "-Dcolor=blue"});
  command.cwd = "/";
  CHECK(Probe(command).ask("boot") == boot);

  rig.upgrade_jar();
  Probe afresh(command);
  const std::string new_boot = afresh.ask("boot");
  CHECK(new_boot != boot);
  CHECK(afresh.ask("color") == "blue");
  CHECK(afresh.ask("heap") == "48");
  CHECK(afresh.ask("arguments") == "a");
  rig.await_log(concat("starts afresh from the command saved in ", rig.files / "saved", ": ", rig.files / "probe.jar"));
  output_of({.argv = {program("zygotectl"), "checkpoint", afresh.ask("pid")}});
  CHECK(Probe(command).ask("boot") == new_boot);

  const Result missing = run(rig.java({"-XX:CRaCRestoreFrom=missing"}));
  CHECK(missing.exit_code() == kClientFailureStatus);
  CHECK_THAT(missing.err, contains("cannot restore missing"));
}

TEST_CASE("a service runs on if the kernel refuses to restore its checkpoint") {
  const ServiceRig rig(R"("seccomp": {"no-moves": {"base": "jvm", "deny": ["mremap"]}},)");
  const Arguments words{"-Dzygote.service.checkpoint=manual", "-jar", "probe.jar"};
  Probe first(rig.java(words));
  output_of({.argv = {program("zygotectl"), "checkpoint", first.ask("pid")}});
  CHECK(Probe(rig.java(words, {"--seccomp", "no-moves"})).ask("origin") == "java");
}

TEST_CASE("a service's checkpoint does not fit once an argument file, a variable or a wildcard gives another command") {
  const ServiceRig rig;
  rig.files.write("options", "-Dcolor=red");
  rig.files.write("lib/a.jar", read_file(rig.files / "probe.jar"));
  Command command = rig.java({"-Dzygote.service.checkpoint=manual", "@options", "-cp", "lib/*", "Probe"});
  {
    Probe first(command);
    output_of({.argv = {program("zygotectl"), "checkpoint", first.ask("pid")}});
  }
  rig.files.write("options", "-Dcolor=blue");
  CHECK(Probe(command).ask("color") == "blue");
  rig.files.write("options", "-Dcolor=red");
  REQUIRE(Probe(command).ask("origin") == "checkpoint");

  Command with_variable = command;
  with_variable.env["JAVA_TOOL_OPTIONS"] = "-Xmx48m";
  CHECK(Probe(with_variable).ask("heap") == "48");
  rig.files.write("lib/b.jar", read_file(rig.files / "probe.jar"));
  CHECK_THAT(Probe(command).ask("java.class.path"), contains("b.jar"));
  rig.await_log("probe: starts afresh: its command or its working directory has changed", 3);
}

TEST_CASE("a service that names only a checkpoint restores it, whatever the saved command would mean today") {
  const ServiceRig rig;
  const std::string boot = make_checkpoint_by_hand(rig);
  rig.files.write("options", "-Dshape=square");
  Probe service(rig.java({"-XX:CRaCRestoreFrom=saved"}));
  CHECK(service.ask("boot") == boot);
  CHECK(service.ask("shape") == "round");
}

const Arguments& manual_checkpoint() {
  static const Arguments kWords{"-Dzygote.service.checkpoint=manual", "-jar", "probe.jar"};
  return kWords;
}

TEST_CASE("a service handles and ignores the same signals before, during and after its checkpoint") {
  const ServiceRig rig("", EACH_JDK());
  Command command = without_fallback(rig.java(manual_checkpoint()));
  command.before_exec = [] {
    for (const int signal : {SIGHUP, SIGUSR1, SIGALRM}) static_cast<void>(std::signal(signal, SIG_IGN));
  };
  Probe first(command);
  first.ask("count signals");
  const pid_t pid = first.pid();
  REQUIRE(first.ask("origin") == "template");
  const auto treatment = [pid] {
    return Arguments{proc_status(pid, "SigIgn:"), proc_status(pid, "SigCgt:"), proc_status(pid, "SigBlk:")};
  };
  const Arguments before = treatment();
  {
    const std::jthread sender([pid](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
        for (const int signal : {SIGHUP, SIGUSR1, SIGALRM}) ::kill(pid, signal);
      }
    });
    output_of({.argv = {program("zygotectl"), "checkpoint", concat(pid)}});
    await_restore(pid);
    CHECK(first.ask("origin") == "checkpoint");
  }
  CHECK(treatment() == before);
  CHECK(wait_until([&] { return first.ask("signals") != "0"; }));

  // This caller ignores nothing.
  Probe second(without_fallback(rig.java(manual_checkpoint())));
  ::kill(second.pid(), SIGHUP);
  CHECK(second.client().wait().exit_code() == 128 + SIGHUP);
}

TEST_CASE("a signal that comes during a service's checkpoint is handled once, and not again at later starts") {
  const ServiceRig rig("", EACH_JDK());
  const Command command = without_fallback(rig.java(manual_checkpoint()));
  Probe first(command);
  const pid_t pid = first.pid();
  first.ask("count signals");
  first.ask("signal in checkpoint");
  output_of({.argv = {program("zygotectl"), "checkpoint", concat(pid)}});
  await_restore(pid);
  CHECK(wait_until([&] { return first.ask("signals") == "1"; }));

  Probe second(command);
  CHECK(second.ask("origin") == "checkpoint");
  CHECK(second.ask("signals") == "0");
}

TEST_CASE("a service that has begun to shut down takes no checkpoint") {
  const ServiceRig rig;
  Probe service(without_fallback(rig.java(manual_checkpoint())));
  const pid_t pid = service.pid();
  service.ask("linger");
  ::kill(pid, SIGTERM);
  REQUIRE(service.client().read_line() == "lingering");
  CHECK_THAT(run({.argv = {program("zygotectl"), "checkpoint", concat(pid)}}).err,
             contains("a shutdown that has begun"));
  CHECK(rig.cached(".image").empty());
  ::kill(pid, SIGKILL);
}

TEST_CASE("a SIGTERM that has come during a service's checkpoint reaches the JVM") {
  const ServiceRig rig;
  make_checkpoint_by_hand(rig);
  // This is how the frozen app goes on.
  Process resumed(
      {.argv = {concat(parent_folder(program("zjava")), "/../lib/zygote/zygote-service"), "resume", default_jdk().home,
                "", "-1", "0", "", "-XX:CRaCCheckpointTo=saved", "-XX:CRaCRestoreFrom=saved", "-jar", "probe.jar"},
       .cwd = rig.files.path(),
       .before_exec = [] {
         block_all_signals();
         ::kill(::getpid(), SIGTERM);
       }});
  REQUIRE(wait_until([&] { return has_ended(resumed.pid()); }));
  const Result end = resumed.wait();
  CHECK(end.exit_code() == 143);
  CHECK(end.err.empty());
}

}  // namespace
}  // namespace zygote::testing
