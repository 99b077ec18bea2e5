// A template holds a class path's jars even if folders, or a jar that holds only a manifest, come before them.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

namespace fs = std::filesystem;

// Each argument names one thing to print or to do.
constexpr const char* kLook = R"(package app;
  import java.nio.file.*;
  import java.util.Collections;

  public class Look {
    static Object look(String[] words) throws Exception {
      ClassLoader loader = Look.class.getClassLoader();
      switch (words[0]) {
        case "new": return Class.forName(words[1]).getConstructor().newInstance();
        case "source": return Class.forName(words[1]).getProtectionDomain().getCodeSource().getLocation();
        case "version": return Class.forName(words[1]).getPackage().getImplementationVersion();
        case "find": return Collections.list(loader.getResources(words[1]));
        case "property": return System.getProperty(words[1]);
        case "copy":
          Files.createDirectories(Path.of(words[2]).toAbsolutePath().getParent());
          return Files.copy(Path.of(words[1]), Path.of(words[2]));
        default:
          var classes = java.lang.management.ManagementFactory.getClassLoadingMXBean();
          Class.forName("lib.First");
          long before = classes.getTotalLoadedClassCount();
          Class.forName("lib.Second");
          return classes.getTotalLoadedClassCount() == before ? "preloaded" : "read";
      }
    }

    public static void main(String[] a) throws Exception {
      for (String each : a) System.out.println(look(each.split(" ")));
    }
  })";

std::string labelled_class(const std::string& name, const std::string& label, const std::string& more = "") {
  return concat("package lib; public class ", name, more, " { public String toString() { return \"", label, "\"; } }");
}

// A folder with app.jar, lib.jar, and under patch/ other editions of the library's classes.
class Project {
 public:
  explicit Project(const Jdk& jdk, const std::string& manifest_of_app = "") : rig_(jdk) {
    pack(compile(folder(), "app", {{"Look.java", kLook}}), folder() / "app.jar", manifest_of_app);
    folder().write("lib/notes.txt", "");
    pack(compile(folder(), "lib",
                 {{"First.java", labelled_class("First", "first")},
                  {"Second.java", labelled_class("Second", "of jar")},
                  {"Base.java", labelled_class("Base", "base")},
                  {"Derived.java", labelled_class("Derived", "derived", " extends Base")},
                  {"User.java", "package use; public class User { lib.Base base = new lib.Derived(); }"}}),
         folder() / "lib.jar", manifest_of_app.empty() ? "" : "Implementation-Version: 7\n");
    compile(folder(), "patch",
            {{"Second.java", labelled_class("Second", "of folder")},
             {"Derived.java", labelled_class("Derived", "no longer derived")},
             {"Base.java", labelled_class("Base", "unsigned")},
             {"Third.java", labelled_class("Third", "third")}});
  }

  [[nodiscard]] const ZjavaRig& rig() const { return rig_; }
  [[nodiscard]] const TempDir& folder() const { return rig_.folder(); }

  // The VM counts classes in its performance data.
  [[nodiscard]] Command command(const Arguments& arguments) const {
    return {.argv = Arguments{"-XX:+UsePerfData", "-XX:+PerfDisableSharedMem"} + arguments, .cwd = folder().path()};
  }

  void train(const Arguments& launch) const {
    output_of(rig_.unforced(command(launch + Arguments{"loading", "new use.User"})));
    REQUIRE(loading(launch) == "preloaded\n");
  }

  [[nodiscard]] std::string loading(const Arguments& launch) const {
    return output_of(rig_.zjava(command(launch + Arguments{"loading"})));
  }

  [[nodiscard]] Result compare(const Arguments& arguments) const { return rig_.compare(command(arguments)); }

  void patch(const std::string& target, const std::string& name) const {
    folder().write(concat(target, "/lib/", name, ".class"), read_file(folder() / concat("patch/lib/", name, ".class")));
  }

  // The jar tool breaks the long lines of a manifest, but reads none of more than 512 bytes.
  [[nodiscard]] std::string booter(const std::string& name, const std::string& class_path) const {
    return pack(folder().make_folder("nothing"), concat(folder().make_folder("boot"), '/', name),
                concat("Main-Class: app.Look\nClass-Path: ", class_path, '\n'));
  }

 private:
  ZjavaRig rig_;
};

Arguments with_class_path(const std::string& class_path) { return {"-cp", class_path, "app.Look"}; }

}  // namespace

TEST_CASE("jars behind folders are preloaded, and the folders still come first") {
  const Project project(EACH_JDK());
  const TempDir& folder = project.folder();
  for (const char* name : {"one", "two", "last"}) folder.write(concat(name, "/notes.txt"), "");
  project.train(with_class_path("one:app.jar:lib.jar"));

  for (const char* class_path :
       {"two:absent:app.jar:one::lib.jar:last", "one:one:app.jar:lib.jar", "app.jar:lib.jar"}) {
    const Arguments launch = with_class_path(class_path);
    CHECK(project.loading(launch) == "preloaded\n");
    CHECK_THAT(
        project.compare(launch + Arguments{"property java.class.path", "find notes.txt", "source lib.First"}).out,
        contains(class_path) && contains("lib.jar!/notes.txt"));
  }

  INFO("a folder that adds a class to a package of the jar");
  project.patch("two", "Third");
  CHECK(project.loading(with_class_path("two:app.jar:lib.jar")) == "preloaded\n");

  INFO("a folder that shadows a class, before or behind the jar");
  project.patch("two", "Second");
  CHECK(project.compare(with_class_path("app.jar:two:lib.jar") + Arguments{"new lib.Second"}).out == "of folder\n");
  CHECK(project.compare(with_class_path("one:app.jar:lib.jar:two") + Arguments{"new lib.Second"}).out == "of jar\n");

  INFO("a class that was verified against one that is now shadowed");
  project.patch("last", "Derived");
  CHECK_THAT(project.compare(with_class_path("app.jar:last:lib.jar") + Arguments{"new use.User"}).err,
             contains("VerifyError"));

  INFO("a class that the program writes");
  const Command writer =
      project.command(with_class_path("one:app.jar:lib.jar") +
                      Arguments{"new lib.First", "copy patch/lib/Second.class one/lib/Second.class", "new lib.Second"});
  for (const Command& launch : {project.rig().java(writer), project.rig().zjava(writer)}) {
    CHECK(output_of(launch) == "first\none/lib/Second.class\nof folder\n");
    fs::remove_all(folder / "one/lib");
  }

  INFO("a jar that the program writes");
  pack(folder / "patch", folder / "patch.jar");
  const Command unpacker = project.command(with_class_path("app.jar:late.jar:lib.jar") +
                                           Arguments{"copy patch.jar late.jar", "new lib.Second"});
  for (const Command& launch : {project.rig().java(unpacker), project.rig().zjava(unpacker)}) {
    CHECK(output_of(launch) == "late.jar\nof folder\n");
    fs::remove(folder / "late.jar");
  }
  CHECK(project.rig().templates().size() == 1);
}

TEST_CASE("a signed jar's class is verified again if a folder shadows a class that it uses") {
  const Jdk jdk = default_jdk();
  const Project project(jdk);
  const Arguments store{"-keystore", project.folder() / "keys", "-storepass", "secret"};
  output_of({.argv = Arguments{jdk.tool("keytool"), "-genkeypair", "-keyalg", "EC", "-dname", "CN=test"} + store});
  output_of({.argv = Arguments{jdk.tool("jarsigner")} + store + Arguments{project.folder() / "lib.jar", "mykey"}});
  const Arguments launch = with_class_path("first:app.jar:lib.jar");
  project.folder().make_folder("first");
  project.train(launch);
  project.patch("first", "Derived");
  project.patch("first", "Base");
  CHECK_THAT(project.compare(launch + Arguments{"new use.User"}).err, contains("VerifyError"));
}

TEST_CASE("a folder that a jar's manifest names is searched in its place") {
  const Project project(EACH_JDK(), "Main-Class: app.Look\nClass-Path: conf/ lib.jar\n");
  const TempDir& folder = project.folder();
  folder.write("conf/notes.txt", "");
  const Arguments launch{"-jar", "app.jar"};
  project.train(launch);
  const std::string found = concat("[file:", folder / "conf/notes.txt, jar:file:", folder / "lib.jar!/notes.txt]\n");
  CHECK(project.compare(launch + Arguments{"find notes.txt"}).out == found);
  CHECK(project.compare(with_class_path("conf:app.jar") + Arguments{"find notes.txt"}).out == found);
  CHECK(project.loading(with_class_path("conf:app.jar")) == "preloaded\n");

  INFO("the verifier loads the first class of the package from the jar");
  project.patch("conf", "Third");
  CHECK_THAT(project.compare(launch + Arguments{"version use.User", "version lib.Third"}).out, contains("7\n7\n"));
  CHECK(project.compare(launch + Arguments{"version lib.Third", "version lib.First"}).out == "null\nnull\n");

  project.patch("conf", "Second");
  CHECK(project.compare(launch + Arguments{"new lib.Second"}).out == "of folder\n");
  fs::remove_all(folder / "conf/lib");
  CHECK(project.loading(launch) == "preloaded\n");
}

TEST_CASE("jars that hold only a manifest share the image of the jars that they name") {
  const Project project(EACH_JDK());
  const TempDir& folder = project.folder();
  folder.write("tests/notes.txt", "");
  fs::create_symlink(folder / "lib.jar", folder / "a link@2.jar");
  const std::string class_path = concat("../tests/ file:", folder / "absent/ ../app.jar ./../a%20link%402.jar");
  project.train({"-jar", project.booter("1.jar", class_path)});

  const Arguments launch{"-jar", project.booter("2.jar", class_path)};
  CHECK(project.loading(launch) == "preloaded\n");
  CHECK(project.loading(with_class_path(concat("tests:", launch.back()))) == "preloaded\n");
  CHECK_THAT(project
                 .compare(launch + Arguments{"source lib.First", "find notes.txt", "find META-INF/MANIFEST.MF",
                                             "property java.class.path", "property zygote.classPathUrls"})
                 .out,
             contains("/a%20link%402.jar\n") && contains("2.jar!/META-INF") && contains("2.jar\nnull\n"));
  project.patch("tests", "Second");
  CHECK(project.compare(launch + Arguments{"new lib.Second"}).out == "of folder\n");

  output_of(project.rig().unforced(project.command({"-jar", project.booter("3.jar", class_path)})));
  const std::vector<ListedTemplate> templates = project.rig().templates();
  REQUIRE(templates.size() == 1);
  CHECK(templates[0].class_path == Arguments{folder / "app.jar", folder / "lib.jar"});
  CHECK(templates[0].hits == 6);
}

TEST_CASE("a Zip64 jar runs from an image") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  compile(folder, "classes", {{"Big.java", printing_class("Big", R"(Big.class.getResource("65535"))")}});
  // A zip file needs Zip64 from 65,535 files on. Spring Boot and others put a script before the zip data.
  folder.write("big.jar", "#!/bin/sh\n");
  output_of({.argv = {"python3", "-c", R"(
import zipfile
with zipfile.ZipFile("big.jar", "a") as jar:
    for number in range(65536): jar.writestr(str(number), "")
    jar.write("classes/Big.class", "Big.class")
    jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Big\n"))"},
             .cwd = folder.path()});
  const Command command{.argv = {"-jar", "big.jar"}, .cwd = folder.path()};
  CHECK_THAT(rig.compare(command).out, contains("big.jar!/65535\n"));

  INFO("the two end records give different sizes for the directory");
  std::string bytes = read_file(folder / "big.jar");
  bytes.at(bytes.rfind("PK\5\6") + 12) ^= 1;
  folder.write("big.jar", bytes);
  CHECK_THAT(run(rig.zjava(command)).err, contains("not a plain zip file"));
  CHECK(run(rig.unforced(command)) == run(rig.java(command)));
}

}  // namespace zygote::testing
