// A change to the code takes effect on the very next call.

#include <fcntl.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

namespace fs = std::filesystem;

// A folder with a class Edition that prints the number. Beside it is a jar, of the same size whatever the number.
std::string edition(int number) {
  static const TempDir folder;
  const std::string name = concat("edition", number);
  if (!fs::exists(folder / name)) {
    const std::string source = printing_class("Edition", concat(number));
    pack(compile(folder, name, {{"Edition.java", source}}), folder / name + ".jar");
  }
  return folder / name;
}

}  // namespace

TEST_CASE("a changed jar takes effect even with the same size and time") {
  const ZjavaRig rig(EACH_JDK());
  const std::string jar = rig.folder() / "app.jar";
  fs::copy(edition(1) + ".jar", jar);
  const fs::file_time_type time = fs::last_write_time(jar);
  const Command command{.argv = {"-cp", jar, "Edition"}};
  REQUIRE(output_of(rig.unforced(command)) == "1\n");  // records the class, so that the template holds it
  REQUIRE(output_of(rig.zjava(command)) == "1\n");

  REQUIRE(fs::file_size(edition(2) + ".jar") == fs::file_size(jar));
  write_all(open_file(jar, O_WRONLY).get(), read_file(edition(2) + ".jar"));
  fs::last_write_time(jar, time);
  CHECK(output_of(rig.zjava(command)) == "2\n");

  fs::copy(edition(3) + ".jar", jar + ".new");
  fs::last_write_time(jar + ".new", time);
  fs::rename(jar + ".new", jar);
  CHECK(output_of(rig.unforced(command)) == "3\n");
  CHECK(output_of(rig.zjava(command)) == "3\n");
}

TEST_CASE("a new jar takes effect under a wildcard, behind a link and in a manifest's class path") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  const Command by_wildcard{.argv = {"-cp", "lib/*:" + edition(1), "Edition"}, .cwd = folder.path()};
  pack(folder.make_folder("empty"), folder.make_folder("lib") + "/index.jar", "Class-Path: ../listed.jar\n");
  CHECK(rig.compare(by_wildcard).out == "1\n");

  fs::copy(edition(2) + ".jar", folder / "listed.jar");
  CHECK(rig.compare(by_wildcard).out == "2\n");

  fs::remove(folder / "listed.jar");
  fs::create_symlink(edition(3) + ".jar", folder / "lib/added.jar");
  CHECK(rig.compare(by_wildcard).out == "3\n");
}

TEST_CASE("a recompiled class folder takes effect without a new template") {
  const ZjavaRig rig(EACH_JDK());
  const std::string classes = rig.folder().make_folder("classes");
  const Command command{.argv = {"-cp", fixture_jar("probes") + ":" + classes, "Edition"}};
  for (const int number : {1, 2, 3}) {
    fs::copy(edition(number), classes, fs::copy_options::overwrite_existing | fs::copy_options::recursive);
    CHECK(output_of(number == 1 ? rig.unforced(command) : rig.zjava(command)) == concat(number, '\n'));
  }
  CHECK(rig.templates().size() == 1);
}

TEST_CASE("a JDK upgraded in place takes effect") {
  const Jdk installed = default_jdk();
  const TempDir folder;
  const Jdk jdk{.release = installed.release, .home = folder / "jdk"};
  output_of({.argv = {"cp", "-as", fs::canonical(installed.home), jdk.home}});
  // The launcher and the VM find their home from their own real paths.
  for (const std::string file : {"/bin/java", "/lib/libjli.so", "/lib/server/libjvm.so"}) {
    fs::remove(jdk.home + file);
    fs::copy(installed.home + file, jdk.home + file);
  }
  const ZjavaRig rig(jdk);
  CHECK_THAT(rig.compare({.argv = probe("Context.properties")}).out, contains("Tiered Compilers"));

  const std::string libjvm = jdk.home + "/lib/server/libjvm.so";
  std::string library = read_file(libjvm);
  library.replace(library.find("Tiered Compilers"), 6, "Better");
  replace_file(libjvm, library, 0755);
  CHECK_THAT(rig.compare({.argv = probe("Context.properties")}).out, contains("Better Compilers"));
}

TEST_CASE("class paths that begin with the same jars come to share a template") {
  const ZjavaRig rig(default_jdk());
  const auto command = [](int number) {
    return Command{.argv = {"-cp", concat(fixture_jar("probes"), ':', edition(number), ".jar"), "Edition"}};
  };
  CHECK(output_of(rig.zjava(command(1))) == "1\n");
  CHECK(output_of(rig.zjava(command(2))) == "2\n");
  CHECK(output_of(rig.unforced(command(3))) == "3\n");
  const std::vector<ListedTemplate> templates = rig.await_builds();
  REQUIRE(templates.size() == 2);  // The first call's has both of its jars.
  CHECK(templates[0].class_path == Arguments{fs::canonical(fixture_jar("probes"))});
  CHECK(templates[0].hits == 2);
}

}  // namespace zygote::testing
