// The daemon, the template and their jars are never from different versions.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/frame.h"
#include "protocol/template/boot_messages.h"
#include "protocol/template/fingerprints.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/javac.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// A copy of the files that a daemon needs.
class Package {
 public:
  Package() {
    folder.make_folder("bin");
    folder.make_folder("lib/zygote");
    for (const char* part : {"bin/zygoted", "lib/zygote/zygote-template", "lib/zygote/boot-classes.jar",
                             "lib/zygote/runtime.jar", "lib/zygote/zygote.jar"}) {
      install(part);
    }
  }

  // As a package manager does it, by renaming. With a fingerprint, the file is that of another version.
  void install(const std::string& part, std::string_view fingerprint = "") const {
    std::string bytes = read_file(installed_file(part));
    if (!fingerprint.empty()) bytes.at(bytes.find(fingerprint)) = 'x';
    replace_file(folder / part, bytes, 0755);
  }

  [[nodiscard]] Command daemon(const Arguments& arguments) const {
    return {.argv =
                Arguments{folder / "bin/zygoted", "--socket", folder / "socket", "--java-home", default_jdk().home} +
                arguments};
  }

  [[nodiscard]] Result control(const Arguments& arguments) const {
    return run({.argv = Arguments{program("zygotectl"), "--socket", folder / "socket"} + arguments});
  }

  [[nodiscard]] bool listens() const { return static_cast<bool>(try_connect_unix(folder / "socket")); }

  TempDir folder;
};

TEST_CASE("after an upgrade the old template serves on, and no new one is booted from another version") {
  const auto [part, fingerprint] =
      GENERATE(table<std::string, std::string_view>({{"lib/zygote/zygote-template", kTemplateFingerprint},
                                                     {"lib/zygote/runtime.jar", kRuntimeJarFingerprint},
                                                     {"lib/zygote/zygote.jar", kPlatformJarFingerprint}}));
  const Package package;
  const std::string jar = package.folder.write("app.jar", read_file(fixture_jar("e2e")));
  Process daemon(package.daemon({"-cp", jar}));
  REQUIRE(wait_until([&] { return package.listens(); }));
  const Arguments echo{"spawn", "--nice", "19", "Probe", "echo"};
  REQUIRE(package.control(echo).out == "[]\n");

  package.install(part, fingerprint);
  const auto refusal = contains(part + " is from another version of zygote");
  CHECK(package.control(echo).out == "[]\n");
  CHECK_THAT(package.control({"reload"}).err, refusal);
  CHECK(package.control(echo).out == "[]\n");
  replace_file(jar, read_file(jar));
  CHECK_THAT(package.control(echo).err, refusal);

  package.install(part);
  CHECK(package.control({"reload"}).ok());
  CHECK(package.control(echo).out == "[]\n");

  REQUIRE(package.control({"stop"}).ok());
  package.install(part, fingerprint);
  CHECK_THAT(run(package.daemon({"--idle-timeout", "1"})).err, refusal);
}

TEST_CASE("an upgrade during a boot refuses that template") {
  const Package package;
  const TempDir& folder = package.folder;
  const std::string part = "lib/zygote/zygote.jar";
  package.install(part, kPlatformJarFingerprint);
  std::filesystem::rename(folder / part, folder / part + ".new");
  package.install(part);
  const std::string classes = compile(folder, "classes", {{"Upgrade.java", R"(class Upgrade {
    static {
      String part = System.getProperty("part");
      new java.io.File(part + ".new").renameTo(new java.io.File(part));
    }
  })"}});
  const Result result = run(package.daemon({"-cp", classes, "--preload", folder.write("list", "Upgrade"),
                                            "--idle-timeout", "1", "--", "-Dpart=" + folder / part}));
  CHECK_THAT(result.err, contains("zygote.jar is from another version of zygote"));
}

TEST_CASE("a template refuses a daemon of another version") {
  const auto [ours, theirs] = unix_socket_pair();
  Process program({.argv = {installed_file("lib/zygote/zygote-template")}, .descriptors = {{0, theirs.get()}}});
  send_frame(ours.get(), encode(TemplateSpec{.java_home = default_jdk().home}));
  const BootEvent answer = decode_boot_event(FrameReader().read(ours.get()).value().payload);
  CHECK_THAT(std::get<BootFailed>(answer).message, contains("another version of zygote"));
  CHECK(program.wait().exit_code() == 1);
}

}  // namespace
}  // namespace zygote::testing
