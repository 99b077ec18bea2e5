// The template preloads and compiles for class loaders that the program creates. The program must not be able to tell.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

// Has an image that was built from a run of PluginHost with no quirks.
class LearnedHost {
 public:
  LearnedHost(const Jdk& jdk, std::string kind, Arguments options = {})
      : rig_(jdk), kind_(std::move(kind)), options_(std::move(options)) {
    std::filesystem::copy(fixture_jar("plugin"), jar());
    output_of(rig_.zjava(command({})));
    output_of(rig_.control({"stop", "--all"}));
  }

  [[nodiscard]] const TempDir& folder() const { return rig_.folder(); }
  [[nodiscard]] std::string jar() const { return folder() / "plugin.jar"; }

  // Returns the output, which is the same as java's.
  [[nodiscard]] std::string compare(const Arguments& quirks = {}, const std::string& other_jar = "") const {
    Command call = command(quirks);
    if (!other_jar.empty()) std::ranges::replace(call.argv, jar(), other_jar);
    const Result result = run(rig_.java(call));
    CHECK(run(rig_.zjava(call)) == result);
    return result.out;
  }

  // These two describe the last run under zjava. A class that the loader has defined itself is there beside the
  // donor's.
  [[nodiscard]] bool has_got_preloaded_class() const {
    const std::string report = read_file(folder() / "report");
    return report.find("plugin.Plugin/") == report.rfind("plugin.Plugin/") && has_donor();
  }
  // The method is called too seldom for the JIT to compile it by itself.
  [[nodiscard]] bool has_compiled_code() const {
    return read_file(folder() / "report").find(" 2 0 plugin.Plugin.literal(") != std::string::npos;
  }

  [[nodiscard]] std::string profile() const {
    return read_file(folder() / concat("profiles/", folder_entries(folder() / "profiles").at(0)));
  }

 private:
  [[nodiscard]] bool has_donor() const { return profile().find("\nplugin.Plugin ") != std::string::npos; }

  [[nodiscard]] Command command(const Arguments& quirks) const {
    return {.argv =
                options_ + Arguments{"-jar", fixture_jar("plugin_host"), kind_, jar(), folder() / "report"} + quirks};
  }

  ZjavaRig rig_;
  std::string kind_;
  Arguments options_;
};

constexpr const char* kAllIsOurs = "true, false, true, true, true, true, plugins, package plugin]";

}  // namespace

TEST_CASE("a program's own loader gets the template's classes and code, and still has its way", "[arm]") {
  const LearnedHost host(EACH_JDK(), "jar");
  CHECK_THAT(host.compare(), contains(kAllIsOurs));
  CHECK(host.has_got_preloaded_class());
  if (sizeof(void*) < 8) {
    skip("a 32-bit JVM's template compiles nothing ahead");
  } else {
    CHECK(host.has_compiled_code());
  }

  CHECK_THAT(host.compare({"deny"}), contains("NoClassDefFoundError: java/io/File"));
  CHECK(host.has_got_preloaded_class());
  for (const char* quirk : {"patch", "patch-unnamed"}) {
    CHECK_THAT(host.compare({quirk}), contains("[3, replaced, "));
    CHECK(host.has_got_preloaded_class());
    CHECK_FALSE(host.has_compiled_code());
  }
}

TEST_CASE("a loader with the template's classes is safe in threads, and is collected", "[arm]") {
  const Arguments collectors{"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC"};
  for (size_t index = 0; index < collectors.size(); ++index) {
    const LearnedHost host(jdks_under_test()[index % jdks_under_test().size()], "jar", {collectors[index]});
    const std::string output = host.compare({"threads", "drop"});
    CHECK_THAT(output, contains(kAllIsOurs));
    CHECK_THAT(output, contains("collected: true"));
    CHECK(host.has_got_preloaded_class());
  }
}

TEST_CASE("a class does not pass the verifier on the word of a jar that the loader no longer has") {
  const LearnedHost host(jdks_under_test().back(), GENERATE("jar", "memory"));
  CHECK_THAT(host.compare(), contains(kAllIsOurs));
  CHECK(host.has_got_preloaded_class());
  CHECK(host.has_compiled_code());

  const std::string classes = host.folder() / "classes";
  std::filesystem::copy(fixture_classes("plugin"), classes, std::filesystem::copy_options::recursive);
  std::filesystem::remove(classes + "/plugin/Plugin$Square.class");
  const std::string failure = "java.lang.NoClassDefFoundError: plugin/Plugin$Square\n";
  CHECK_THAT(host.compare({}, pack(classes, host.folder() / "other.jar")), contains(failure));
  std::filesystem::rename(host.folder() / "other.jar", host.jar());
  CHECK_THAT(host.compare(), contains(failure));
}

TEST_CASE("a loader's classes are linked with the same effects as under java") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  const std::string host = compile(folder, "host", {{"Host.java", R"(import java.net.*;
    public class Host {
      public static class Argument { public String text = "host's"; }
      public String take(Argument argument) { return argument.text; }
      static URLClassLoader loader(String[] a) throws Exception {
        return new URLClassLoader(new URL[] {new URL("file:" + a[0] + "/"), new URL("file:" + a[1])}) {
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.equals("Host$Argument") && findLoadedClass(name) == null ? findClass(name) : super.loadClass(name, resolve);
          }
        };
      }
      static Object closed, bundling;
      public static void main(String[] a) throws Exception {
        Runnable task;
        try (URLClassLoader loader = loader(a)) {
          closed = loader;
          task = (Runnable) loader.loadClass("Task").getConstructor().newInstance();
        } catch (VerifyError e) {
          task = () -> System.out.println("rejected");
        }
        task.run();
        ClassLoader loader = loader(a);
        bundling = loader;
        try {
          Host plugin = (Host) loader.loadClass("Bundler").getConstructor().newInstance();
          loader.loadClass("Host$Argument");
          System.out.println(plugin.take(new Argument()));
        } catch (LinkageError e) {
          System.out.println(e.getMessage().substring(0, 27));
        }
      }
    })"}});
  const std::string plugin =
      compile(folder, "plugin",
              {{"Host.java",
                "public class Host { public static class Argument { public int number; } public String take(Argument "
                "a) { return null; } }"},
               {"Bundler.java",
                R"(public class Bundler extends Host { public String take(Argument a) { return "" + a.number; } })"},
               {"Task.java", R"(class Oops extends RuntimeException {}
      public class Task implements Runnable {
        public void run() { try { throw new Oops(); } catch (Oops e) { System.out.println("caught"); } }
      })"}});
  const Command command{
      .argv = {"-cp", pack(host, folder / "host.jar"), "Host", folder / "first", pack(plugin, folder / "plugin.jar")}};
  output_of(rig.zjava(command));
  output_of(rig.control({"stop", "--all"}));
  CHECK(rig.compare(command).out == "caught\nloader constraint violation\n");
  compile(folder, "first", {{"Oops.java", "class Oops {}"}});
  CHECK(rig.compare(command).out == "rejected\nloader constraint violation\n");
}

TEST_CASE("classes of a signed jar are preloaded, and their signatures are still checked") {
  const Jdk jdk = jdks_under_test().back();
  const ZjavaRig rig(jdk);
  const TempDir& folder = rig.folder();
  const std::string jar = folder / "signed.jar";
  std::filesystem::copy(fixture_jar("plugin"), jar);
  const Arguments store{"-keystore", folder / "keys", "-storepass", "secret"};
  output_of({.argv = Arguments{jdk.tool("keytool"), "-genkeypair", "-keyalg", "EC", "-dname", "CN=maker"} + store});
  output_of({.argv = Arguments{jdk.tool("jarsigner")} + store + Arguments{jar, "mykey"}});
  const std::string classes = compile(folder, "classes", {{"Main.java", R"(class Main {
    public static void main(String[] a) throws Exception {
      Class<?> type = Class.forName("plugin.Plugin");
      System.out.println(((java.util.function.Supplier<?>) type.getConstructor().newInstance()).get());
      System.out.println(type.getSigners().length + " " + type.getProtectionDomain().getCodeSource().getCodeSigners().length);
      if (a.length > 0) new ProcessBuilder(a[0], "" + ProcessHandle.current().pid(), a[1]).inheritIO().start().waitFor();
    }
  })"}});
  const Command command{.argv = {"-cp", concat(pack(classes, folder / "main.jar"), ':', jar), "Main"}};
  output_of(rig.unforced(command));
  CHECK_THAT(rig.compare(command).out, contains("app, package plugin]\n1 1\n"));
  const std::string hierarchy =
      output_of(rig.zjava({.argv = command.argv + Arguments{jdk.tool("jcmd"), "VM.class_hierarchy"}}));
  CHECK(hierarchy.find("plugin.Plugin/") != std::string::npos);
  CHECK(hierarchy.find("plugin.Plugin/") == hierarchy.rfind("plugin.Plugin/"));
  CHECK_THAT(output_of(rig.zjava({.argv = {"-cp", command.argv[1], "Main", jdk.tool("jcmd"), "Compiler.codelist"}})),
             contains("plugin.Plugin.literal("));

  const std::string original = read_file(fixture_classes("plugin") + "/plugin/Plugin$Rare.class");
  folder.write("forged/plugin/Plugin$Rare.class",
               std::string(original).replace(original.find("original"), 8, "replaced"));
  output_of({.argv = {jdk.tool("jar"), "uf", jar, "-C", folder / "forged", "plugin/Plugin$Rare.class"}});
  CHECK_THAT(rig.compare(command).err, contains("digest error for plugin/Plugin$Rare.class"));
}

TEST_CASE("a profile has no class that came from a file other than a jar") {
  const ZjavaRig rig(jdks_under_test().front());
  const std::string data = rig.folder() / "secret.bin";
  std::filesystem::copy(fixture_jar("plugin"), data);
  const Command command{.argv = {"-jar", fixture_jar("plugin_host"), "memory", data, rig.folder() / "report"}};
  CHECK_THAT(rig.compare(command).out, contains(kAllIsOurs));
  const std::string profiles = rig.folder() / "profiles";
  const std::string profile = read_file(concat(profiles, '/', folder_entries(profiles).at(0)));
  CHECK_THAT(profile, contains("\nPluginHost"));
  CHECK_THAT(profile, !contains("\nplugin.Plugin"));
}

}  // namespace zygote::testing
