// A java command runs from the shared template, from an image of its own, or as plain java.

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/services/service_rig.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kImageIsReady = "probe: its image is ready";

TEST_CASE("a service that is stopped starts from an image the next time, and no template is booted") {
  const ServiceRig rig("", EACH_JDK());
  const Command command = rig.java({"-Xmx48m", "-Dcolor=red", "-jar", "probe.jar", "a", "b c"});
  Probe first(command);
  CHECK(first.ask("origin") == "java");
  const std::string variables = first.ask("variables");
  first.client().signal(SIGTERM);
  CHECK(first.client().wait() == Result{.out = first.client().out(), .wait_status = 143 << 8});
  rig.await_log("probe: runs plain java: it has no image yet");
  rig.await_log(kImageIsReady);

  Probe second(command);
  CHECK(second.ask("origin") == "image");
  CHECK(second.ask("color") == "red");
  CHECK(second.ask("heap") == "48");
  CHECK(second.ask("arguments") == "a,b c");
  CHECK(second.ask("java.class.path") == "probe.jar");
  CHECK(second.ask("variables") == variables);
  CHECK(second.ask("children") == "0");
  CHECK(proc_status(second.pid(), "PPid:") == concat(rig.daemon.pid()));
  CHECK(rig.daemon.status().template_boots == 0);
}

TEST_CASE("a service that never ends gets a profile and an image, and new ones after an upgrade") {
  const ServiceRig rig(R"("learn_seconds": 1,)");
  const Command command = rig.java({"-jar", "probe.jar"});
  Probe first(command);
  CHECK(first.ask("origin") == "java");
  CHECK(wait_until([&] {
    const std::string profiles = concat(rig.files / "cache/services/", ::geteuid(), "/profiles/");
    const std::vector<std::string> names = folder_entries(profiles);
    return !names.empty() && try_read_file(profiles + names.front()).value_or("").find("\nProbe") != std::string::npos;
  }));
  rig.await_log(kImageIsReady);
  Probe second(command);
  CHECK(second.ask("origin") == "image");

  rig.upgrade_jar();
  Probe third(command);
  CHECK(third.ask("origin") == "java");
  rig.await_log("probe.jar has changed");
  rig.await_log(kImageIsReady, 2);
  CHECK(Probe(command).ask("origin") == "image");
}

TEST_CASE("upgrading or breaking one service touches no other") {
  const ServiceRig rig;
  rig.files.write("other.jar", read_file(rig.files / "probe.jar"));
  const Command changed = rig.java({"-jar", "probe.jar"});
  const Command other = without_fallback(rig.java({"-jar", "other.jar"}));
  CHECK(Probe(without_fallback(changed)).ask("origin") == "image");
  Probe running(other);
  CHECK(running.ask("origin") == "image");
  // Without the variable, a start whose image had gone stale would be plain java.
  const Command other_again = rig.java({"-jar", "other.jar"});

  rig.upgrade_jar();
  CHECK(Probe(other_again).ask("origin") == "image");
  replace_file(rig.files / "probe.jar", "not a jar", 0644);
  CHECK_THAT(run(changed).err, contains("Invalid or corrupt jarfile probe.jar"));
  CHECK(Probe(other_again).ask("origin") == "image");
  CHECK(running.ask("origin") == "image");
}

TEST_CASE("the pages that a start has read are noted for the next one") {
  const ServiceRig rig;
  const Command command = rig.java({"-jar", "probe.jar"});
  REQUIRE(run(command).ok());
  rig.await_log(kImageIsReady);
  // The first start from an image may add to the profile, and so have the image replaced.
  constexpr uintmax_t kSizeOfEmptyList = 40;
  CHECK(wait_until([&] {
    output_of(without_fallback(command));
    return std::filesystem::file_size(rig.cached(".reads").at(0)) > kSizeOfEmptyList;
  }));
  CHECK(Probe(without_fallback(command)).ask("origin") == "image");
}

TEST_CASE("whatever a power cut leaves in the cache, the service starts and gets a new image") {
  const ServiceRig rig;
  const Command command = rig.java({"-jar", "probe.jar"});
  REQUIRE(run(command).ok());
  rig.await_log(kImageIsReady);
  const bool keeps_sizes = GENERATE(true, false);
  for (const std::string& path : rig.cached("")) {
    const uintmax_t size = std::filesystem::file_size(path);
    std::filesystem::resize_file(path, keeps_sizes ? 0 : size / 2);
    if (keeps_sizes) std::filesystem::resize_file(path, size);
  }
  CHECK(Probe(command).ask("origin") == "java");
  rig.await_log(kImageIsReady, 2);
  CHECK(Probe(command).ask("origin") == "image");
}

TEST_CASE("a warm-up has run in the service's image, and one that fails is left out") {
  const ServiceRig rig;
  const Command warm = rig.java({"-Dzygote.service.warm_up=Probe warm", "-Dzygote.service.warm_up_trust=full",
                                 "-Dzygote.service.warm_up_rounds=3", "-cp", "probe.jar", "Probe"});
  CHECK(Probe(warm).ask("warm-ups") == "0");
  rig.await_log("probe: its warm image is ready");
  CHECK(Probe(warm).ask("warm-ups") == "3");

  const Command broken = rig.java({"-Dzygote.service.warm_up=Missing", "-cp", "probe.jar", "Probe"});
  CHECK(Probe(broken).ask("origin") == "java");
  rig.await_log("probe: gets no warm image: ");
  rig.await_log(kImageIsReady);
  CHECK(Probe(broken).ask("origin") == "image");
}

TEST_CASE("only a command with the daemon's own class path and options is a fork of its template") {
  const ServiceRig rig(R"("class_path": ["probe.jar"], "vm_options": ["-Xmx48m"],)");
  rig.files.write("other.jar", read_file(rig.files / "probe.jar"));
  for (const Arguments& words : {Arguments{"-Xmx64m", "-cp", "probe.jar", "Probe"},
                                 {"-cp", "probe.jar", "Probe"},
                                 {"-Xmx48m", "-cp", "other.jar", "Probe"},
                                 {"-Xmx48m", "-cp", "other.jar:probe.jar", "Probe"},
                                 {"-Xmx48m", "-Duser.language=fr", "-cp", "probe.jar", "Probe"}}) {
    CAPTURE(words);
    CHECK(Probe(rig.java(words)).ask("origin") == "java");
  }
  const Arguments words{"-Dcolor=red", "-Xmx48m", "-cp", "probe.jar", "Probe", "-cp", "x"};
  Command with_variable = rig.java(words);
  with_variable.env["JAVA_TOOL_OPTIONS"] = "-Dshape=round";
  CHECK(Probe(with_variable).ask("shape") == "round");
  CHECK(run(rig.daemon.control({"reload"})).ok());
  CHECK(rig.daemon.status().template_boots == 0);

  Probe shared(rig.java(words));
  CHECK(shared.ask("origin") == "template");
  CHECK(shared.ask("color") == "red");
  CHECK(shared.ask("arguments") == "-cp,x");
  CHECK(shared.ask("java.class.path") == "probe.jar");
  CHECK(Probe(rig.daemon.spawn("Probe")).ask("origin") == "template");
}

TEST_CASE("a template that fails to boot on demand takes no service with it") {
  const ServiceRig rig(R"("vm_options": ["-XX:+NoSuchFlag"],)");
  Probe service(rig.java({"-jar", "probe.jar"}));
  CHECK(service.ask("origin") == "java");
  CHECK_THAT(run(rig.daemon.spawn("Probe")).err, contains("NoSuchFlag"));
  CHECK(service.ask("origin") == "java");
}

TEST_CASE("an option that cannot be forked runs plain java under the same limits, and the log says why") {
  const ServiceRig rig;
  const Arguments words{"-Xlog:gc:file=gc.log", "-jar", "probe.jar"};
  Probe service(rig.java(words, {"--rlimit", "nofile=321", "--seccomp", "jvm"}));
  CHECK(service.ask("origin") == "java");
  CHECK(std::filesystem::exists(rig.files / "gc.log"));
  CHECK_THAT(read_file(concat("/proc/", service.pid(), "/limits")), contains(" 321 "));
  CHECK(proc_status(service.pid(), "Seccomp:") == "2");
  rig.await_log("probe: runs plain java: cannot fork a VM with -Xlog:gc");
  CHECK(run(without_fallback(rig.java(words))).exit_code() == kClientFailureStatus);
}

TEST_CASE("a wrong command fails as it does under java, and a wrong setting is named") {
  const ServiceRig rig;
  for (const Arguments& words : {Arguments{"-jar", "missing.jar"}, {"-Xmx1q", "Probe"}, {"Missing"}}) {
    CHECK(run(rig.java(words)) == run({.argv = Arguments{default_jdk().java()} + words, .cwd = rig.files.path()}));
  }
  CHECK_THAT(run(rig.java({"-Dzygote.service.warmup=x", "Probe"})).err,
             contains("-Dzygote.service.warmup: there is no such setting"));
  CHECK_THAT(run(rig.java({"Probe"}, {"-cp", "probe.jar"})).err, contains("among java's words"));
  CHECK_THAT(run(rig.java({"Probe"}, {"--seccomp", "compute"})).err, contains("allows execve"));
  CHECK_THROWS_WITH(rig.daemon.connect().call<StartedReply>(SpawnRequest{.program = {.target = "A"}, .java = {"B"}}),
                    contains("is a whole command"));
}

}  // namespace
}  // namespace zygote::testing
