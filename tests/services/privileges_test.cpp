// Who may ask for a java command, and what its process, its builder and its cache are allowed.

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/services/service_rig.h"
#include "tests/support/javac.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kNeedsStrangers = "needs root, and a build that other users can reach";

// No real account has these ids.
constexpr uid_t kWeb = 1'900'201;
constexpr uid_t kOther = 1'900'202;

Arguments account_options(uid_t uid) { return {"--uid", concat(uid), "--gid", concat(uid)}; }

bool succeeds_as(uid_t uid, const Arguments& words) { return run({.argv = words, .account = Account{uid, uid}}).ok(); }

TEST_CASE("an admitted client may run a class, but no java command") {
  if (!may_run_as_stranger()) return skip(kNeedsStrangers);
  const ServiceRig rig(concat(R"("class_path": ["probe.jar"], "allow": [{"users": )", kWeb, "}],"));
  ::chmod(rig.daemon.folder().path().c_str(), 0755);
  Command of_class = rig.daemon.spawn("Probe");
  Command of_words = rig.java({"-cp", "probe.jar", "Probe"});
  of_class.account = of_words.account = Account{kWeb, kWeb};
  of_class.cwd = rig.files.path();
  CHECK(run(of_class).ok());
  const Result refused = run(of_words);
  CHECK(refused.exit_code() == kClientFailureStatus);
  CHECK_THAT(refused.err, contains("only root and the daemon's owner may run a java command"));
}

TEST_CASE("a service has its plan under plain java and from its image, which no other account can reach") {
  if (!may_run_as_stranger()) return skip(kNeedsStrangers);
  const ServiceRig rig;
  const Command command = rig.java(
      {"-jar", "probe.jar"},
      account_options(kWeb) + Arguments{"--capabilities", "NET_BIND_SERVICE", "--seccomp", "jvm", "--nice", "3"});
  for (const char* origin : {"java", "image"}) {
    {
      Probe service(command);
      const pid_t pid = service.pid();
      for (const int thread : numbered_entries(concat("/proc/", pid, "/task"))) {
        CHECK(proc_status(thread, "Uid:") == concat(kWeb, '\t', kWeb, '\t', kWeb, '\t', kWeb));
        CHECK(proc_status(thread, "Groups:").empty());
        CHECK(proc_status(thread, "CapEff:") == "0000000000000400");
        CHECK(proc_status(thread, "Seccomp:") == "2");
      }
      // It has no socket to the daemon. The JDK opens one of its own later, with its first file channel.
      for (const int fd : numbered_entries(concat("/proc/", pid, "/fd"))) {
        CHECK_FALSE(link_target(AT_FDCWD, concat("/proc/", pid, "/fd/", fd).c_str()).starts_with("socket:"));
      }
      CHECK(service.ask("origin") == origin);
    }
    rig.await_log("probe: its image is ready");
  }

  const std::string image = rig.cached(".image").at(0);
  const std::string folder = concat(rig.files / "cache/services/", kWeb);
  CHECK(image.starts_with(folder));
  CHECK(succeeds_as(kWeb, {"test", "-O", image}));
  CHECK_FALSE(succeeds_as(kOther, {"test", "-e", image}));
  CHECK_FALSE(succeeds_as(kOther, {"ls", rig.files / "cache/services"}));
  CHECK_FALSE(succeeds_as(kOther, {"mkdir", concat(rig.files / "cache/services/", kOther)}));
  CHECK_FALSE(succeeds_as(kWeb, {"mv", folder, folder + "0"}));
  CHECK(Probe(rig.java({"-jar", "probe.jar"}, account_options(kOther))).ask("origin") == "java");
}

TEST_CASE("a builder has the service's account and plan, and cannot read what the service cannot") {
  if (!may_run_as_stranger()) return skip(kNeedsStrangers);
  const ServiceRig rig;
  ::chmod(rig.files.make_folder("out").c_str(), 0777);
  const std::string witness = printing_class("Witness", R"(java.nio.file.Files.writeString(
      java.nio.file.Path.of("out/status"), java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/status"))))");
  pack(compile(rig.files, "classes", {{"Witness.java", witness}}), rig.files / "witness.jar");
  ::chmod((rig.files / "witness.jar").c_str(), 0644);
  REQUIRE(run(rig.java({"-Dzygote.service.warm_up=Witness", "-Dzygote.service.warm_up_trust=full",
                        "-Dzygote.service.warm_up_rounds=2", "-cp", "probe.jar:witness.jar", "Probe"},
                       account_options(kWeb) + Arguments{"--seccomp", "jvm"}))
              .ok());
  rig.await_log("probe: its warm image is ready");
  const std::string status = read_file(rig.files / "out/status");
  CHECK(find_field(status, "Uid:") == concat(kWeb, '\t', kWeb, '\t', kWeb, '\t', kWeb));
  CHECK(find_field(status, "CapPrm:") == "0000000000000000");
  CHECK(find_field(status, "Seccomp:") == "2");

  // Without that trust, the warm-up is first tried under a filter of its own.
  REQUIRE(run(rig.java({"-Dzygote.service.warm_up=Probe warm", "-Dzygote.service.warm_up_rounds=2", "-cp", "probe.jar",
                        "Probe", "warm"},
                       account_options(kWeb) + Arguments{"--seccomp", "jvm"}))
              .ok());
  rig.await_log("probe: its warm image is ready", 2);

  rig.files.write("secret.jar", read_file(rig.files / "probe.jar"), 0600);
  CHECK_THAT(run(rig.java({"-cp", "secret.jar", "Probe"}, account_options(kWeb))).err,
             contains("Could not find or load main class"));
  CHECK_FALSE(run(without_fallback(rig.java({"-cp", "secret.jar", "Probe"}, account_options(kWeb)))).ok());
}

TEST_CASE("a command that another account has saved is never run") {
  if (!may_run_as_stranger()) return skip(kNeedsStrangers);
  const ServiceRig rig;
  ::chmod(rig.files.make_folder("out").c_str(), 0777);
  Probe first(rig.java({"-XX:CRaCCheckpointTo=out/saved", "-jar", "probe.jar"}, account_options(kWeb)));
  output_of({.argv = {program("zygotectl"), "checkpoint", first.ask("pid")}});
  CHECK(first.client().wait().ok());
  CHECK(Probe(rig.java({"-XX:CRaCRestoreFrom=out/saved"}, account_options(kWeb))).ask("origin") == "checkpoint");
  CHECK(run(rig.java({"-XX:CRaCRestoreFrom=out/saved"})).exit_code() == kClientFailureStatus);
}

TEST_CASE("a service starts if its cache is read-only, and uses what that holds") {
  if (!may_make_namespaces()) return skip("cannot make a mount namespace");
  const ServiceRig rig;
  const Arguments with_image{"-jar", "probe.jar"};
  const Arguments with_checkpoint{"-Dzygote.service.checkpoint=manual", "-jar", "probe.jar"};
  REQUIRE(run(rig.java(with_image)).ok());
  rig.await_log("probe: its image is ready");
  Probe first(rig.java(with_checkpoint));
  output_of({.argv = {program("zygotectl"), "checkpoint", first.ask("pid")}});

  const Daemon on_read_only_disk(
      default_jdk(), {"--config", rig.files / "config.json"},
      {.argv = {"unshare", "--mount", "sh", "-c", R"(mount --bind -o ro "$0" "$0" && exec "$@")", rig.files.path()}});
  const auto origin_of = [&](const Arguments& words) {
    Command command = rig.java(words);
    std::ranges::replace(command.argv, rig.daemon.socket(), on_read_only_disk.socket());
    return Probe(command).ask("origin");
  };
  CHECK(origin_of(with_image) == "image");
  CHECK(origin_of(with_checkpoint) == "checkpoint");
  CHECK(origin_of(Arguments{"-Xmx48m"} + with_image) == "java");
  CHECK(origin_of(Arguments{"-Xmx48m"} + with_checkpoint) == "java");
}

TEST_CASE("a root daemon follows its own link to the cache, but not another user's") {
  if (!may_run_as_stranger()) return skip(kNeedsStrangers);
  const ServiceRig rig;
  const std::string target = rig.files.make_folder("target");
  ::chmod(target.c_str(), 0700);
  std::filesystem::create_symlink("target", rig.files / "cache");
  REQUIRE(::lchown((rig.files / "cache").c_str(), kOther, kOther) == 0);
  Command command = rig.java({"-jar", "probe.jar"}, account_options(kWeb));
  ::chmod(rig.files.make_folder("own").c_str(), 01777);
  command.env["ZYGOTE_DIR"] = rig.files / "own/zygote";
  run(command);
  rig.await_log("cannot use the cache: another user can change " + rig.files / "cache");
  CHECK(std::filesystem::is_empty(target));
  CHECK(std::filesystem::status(target).permissions() == std::filesystem::perms::owner_all);

  REQUIRE(::lchown((rig.files / "cache").c_str(), 0, 0) == 0);
  run(command);
  CHECK(std::filesystem::exists(concat(target, "/services/", kWeb)));
}

TEST_CASE("a builder that never ends is killed, and the next one gets its turn") {
  const ServiceRig rig(R"("build_timeout": 1,)");
  const std::string stuck = printing_class("Stuck", "new java.util.concurrent.CompletableFuture<String>().join()");
  pack(compile(rig.files, "classes", {{"Stuck.java", stuck}}), rig.files / "stuck.jar");
  for (const char* argument : {"first", "second"}) {
    REQUIRE(run(rig.java({"-Dzygote.service.warm_up=Stuck", "-cp", "probe.jar:stuck.jar", "Probe", argument})).ok());
  }
  rig.await_log("probe: its builder has failed: it did not finish within 1 seconds (build_timeout)", 2);
}

}  // namespace
}  // namespace zygote::testing
