// `zygoted --restore`

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/checkpoint/rig.h"
#include "tests/support/proc.h"
#include "tests/support/servers.h"

namespace zygote::testing {
namespace {

Arguments serving(const CheckpointRig& rig) { return {"--restore", rig.folder() / "cr"}; }

TEST_CASE("each request to the daemon goes on from the checkpoint, with its caller's state") {
  const Jdk jdk = EACH_JDK();
  const CheckpointRig rig(jdk);
  rig.save(Arguments{"-Dkept=old"} + app({"Surroundings"}));
  const Daemon daemon(jdk, serving(rig));
  for (const std::string word : {"one", "two", "three"}) {
    Command request = daemon.spawn("Surroundings", {}, word == "two" ? Arguments{"--seccomp", "compute"} : Arguments{});
    request.env["GREETING"] = request.input = word;
    request.cwd = rig.folder().make_folder(word);
    const Result result = run(request);
    CHECK_THAT(result.out, contains(concat(' ', request.cwd, ' ', word, " old null ", word, '\n')));
    CHECK(result.exit_code() == 3);
  }
  CHECK(run(daemon.spawn("Echo", {"new", "main"})).out.starts_with("[new, main]\n"));
}

TEST_CASE("a daemon's app gets the checkpoint's port only when it is asked for, and under its limits") {
  const CheckpointRig rig(default_jdk());
  const OwnAddress address;
  const std::string input = rig.folder().write("input", "first\nsecond\n");
  rig.save(app(Arguments{"Listeners"} + address.host_and_port()));
  const Daemon daemon(default_jdk(), serving(rig));
  daemon.await_spares();
  CHECK_FALSE(address.connect());
  {
    Process app(daemon.spawn("Listeners", {}, {"--nice-name", "listeners", "--no-new-privs"}));
    app.read_until("ready\n");
    const pid_t pid = daemon.connect().call<PsReply>(PsRequest{}).apps.at(0).pid;
    CHECK(proc_status(pid, "Name:") == "listeners");
    CHECK(proc_status(pid, "NoNewPrivs:") == "1");
    CHECK_THAT(run(daemon.spawn("Listeners")).err, contains("Address already in use"));
  }
  rig.folder().write("input", "changed");
  CHECK_THAT(run(daemon.spawn("Listeners")).err, contains(input + " has changed"));
}

TEST_CASE("other users get a checkpoint only by their entry, and with only their own rights to its files") {
  if (!may_run_as_stranger()) return skip("needs root, and a build that other users can reach");
  const CheckpointRig rig(default_jdk());
  const TempDir& folder = rig.folder();
  Command first = rig.start(app({"Hooks"}));
  const UniqueFd log = open_file(folder / "log", O_WRONLY | O_APPEND | O_CREAT, 0600);
  first.descriptors[300] = log.get();
  output_of(first);
  const std::string config = folder.write(
      "zygote.json", R"({"restore": "cr", "allow": [{"users": 1900001, "checkpoint": true}, {"users": 1900002}]})");
  const Daemon daemon(default_jdk(), {"--config", config});
  for (const std::string& path : {folder.path(), daemon.folder().path()}) ::chmod(path.c_str(), 0755);
  const auto spawn_as = [&daemon](uid_t user) {
    Command command = daemon.spawn("Hooks");
    command.account = Account{user, user};
    command.cwd = "/";
    return run(command);
  };
  CHECK_THAT(spawn_as(1'900'002).err, contains(R"(does not have "checkpoint")"));
  CHECK_THAT(spawn_as(1'900'001).err, contains(folder / "log: Permission denied"));
  ::chmod((folder / "log").c_str(), 0666);
  CHECK_THAT(spawn_as(1'900'001).out, contains("restored: true"));
}

TEST_CASE("a daemon refuses a checkpoint that does not suit its configuration") {
  const CheckpointRig rig(default_jdk());
  CHECK_THAT(failed_boot(default_jdk(), serving(rig)).err, contains("checkpoint.image does not exist"));
  rig.save(app({"Hooks"}));
  CHECK_THAT(failed_boot(default_jdk(), serving(rig) + Arguments{"-cp", "app.jar"}).err,
             contains("its own class path"));
  const std::string config =
      rig.folder().write("zygote.json", R"({"allow": [{"users": 1900001, "classes": ["Hooks"]}]})");
  CHECK_THAT(failed_boot(default_jdk(), serving(rig) + Arguments{"--config", config}).err,
             contains("DisableAttachMechanism"));
}

}  // namespace
}  // namespace zygote::testing
