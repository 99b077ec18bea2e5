#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>

#include <filesystem>

#include "base/files.h"
#include "tests/checkpoint/rig.h"

namespace zygote::testing {
namespace {

TEST_CASE("a changed jar or configuration fails the restore by name, but the app's own output does not") {
  const CheckpointRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  const std::map<std::string, std::string> inputs{{"app.jar", read_file(fixture_jar("checkpoint"))},
                                                  {"etc/settings", "colour=red"}};
  for (const auto& [name, contents] : inputs) folder.write(name, contents);
  folder.write("plugins/one", "");
  folder.write("etc/flag", "");
  folder.write("state/count", "0");
  rig.save({"-cp", "app.jar", "Configured"});
  CHECK(output_of(rig.restore()) == "colour=red\n");

  for (const std::string name : {"app.jar", "etc/settings", "etc/overrides", "plugins/two"}) {
    const auto input = inputs.find(name);
    folder.write(name, "other=text");
    const Result result = run(rig.restore());
    CHECK(result.exit_code() == 125);
    CHECK_THAT(result.err, contains((name == "plugins/two" ? "plugins" : name) + " has changed"));
    std::filesystem::remove(folder / name);
    if (input != inputs.end()) folder.write(name, input->second);
    CHECK(output_of(rig.restore()) == "colour=red\n");
  }
  std::filesystem::remove(folder / "etc/flag");
  CHECK_THAT(run(rig.restore()).err, contains("etc/flag has changed"));
}

TEST_CASE("a restored app reads /etc/hosts again") {
  if (!may_make_namespaces()) return skip("needs the right to make namespaces");
  const CheckpointRig rig(EACH_JDK());
  const auto with_address = [&rig](Command command, const std::string& address) {
    command.before_exec = [hosts = rig.folder().write(address, address + " database.test\n")] {
      if (::unshare(CLONE_NEWNS) < 0 || ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) < 0 ||
          ::mount(hosts.c_str(), "/etc/hosts", nullptr, MS_BIND, nullptr) < 0) {
        ::_exit(1);
      }
    };
    return command;
  };
  CHECK(output_of(with_address(rig.start(app({"Resolver"})), "127.0.0.7")) == "127.0.0.7\n");
  CHECK(output_of(with_address(rig.restore(), "127.0.0.8")) == "127.0.0.8\n");
}

TEST_CASE("a checkpoint holds a native library whose file has been deleted") {
  const CheckpointRig rig(default_jdk());
  const std::string library = rig.folder().write("libunpacked.so", read_file(fixture_file("libfarewell.so")), 0700);
  rig.save(app({"Unpacker", library}));
  CHECK_THAT(output_of(rig.restore()), contains("farewell"));
}

TEST_CASE("if the checkpoint cannot be written, the app goes on") {
  const CheckpointRig rig(default_jdk());
  Command command = rig.start(app({"Hooks"}));
  command.before_exec = [] {
    const rlimit limit{1U << 20U, 1U << 20U};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  };
  CHECK_THAT(output_of(command), contains("File too large]\nrestored: false\nshutdown hook\n"));
  CHECK(std::filesystem::is_empty(rig.folder() / "cr"));
}

}  // namespace
}  // namespace zygote::testing
