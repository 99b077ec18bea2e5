// The known Java agents give the same result in a restored app as under java.

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

// zjava recognizes an agent by the name of its class, so this one takes the name of Gradle's.
constexpr const char* kKnownManifest = "Premain-Class: org.gradle.instrumentation.agent.Agent\n";
constexpr const char* kAgent = R"(package org.gradle.instrumentation.agent;
  import java.lang.instrument.*;

  public class Agent implements ClassFileTransformer {
    public static void agentmain(String options, Instrumentation given) { System.out.println("attached"); }

    public static void premain(String options, Instrumentation given) throws Exception {
      System.out.println("premain " + options + " " + Thread.currentThread().getName());
      System.out.println(given.isRedefineClassesSupported() + " " + given.isRetransformClassesSupported() + " "
          + given.isNativeMethodPrefixSupported());
      new Throwable().printStackTrace();
      switch (String.valueOf(options)) {
        case "rewrite" -> given.addTransformer(new Agent());
        case "rewrite-late" -> {
          given.addTransformer(new Agent(), true);
          given.retransformClasses(Class.forName("Label"));
        }
        case "boot" -> given.appendToBootstrapClassLoaderSearch(new java.util.jar.JarFile("boot.jar"));
        case "exit" -> System.exit(7);
        case "throw" -> throw new IllegalStateException("refused");
      }
    }

    public byte[] transform(ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes) {
      var latin = java.nio.charset.StandardCharsets.ISO_8859_1;
      return "Label".equals(name) ? new String(bytes, latin).replace("as-built", "modified").getBytes(latin) : null;
    }
  })";

constexpr const char* kApp = R"(
  import java.util.*;

  public class App {
    public static void main(String[] a) throws Exception {
      Loads.note("Label");
      System.out.println(new Label());
      System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
      System.out.println(Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF")));
      System.out.println(System.getProperty("java.class.path"));
      System.out.println(new TreeSet<>(ModuleLayer.boot().modules().stream().map(Module::getName).toList()));
      System.setProperties(null);
      System.out.println(new TreeSet<>(System.getProperties().stringPropertyNames()));
    }
  })";

// Writes to the file "preloaded" whether the JVM had the class ready.
constexpr const char* kLoads = R"(
  public class Loads {
    static void note(String name) throws Exception {
      var classes = java.lang.management.ManagementFactory.getClassLoadingMXBean();
      long before = classes.getTotalLoadedClassCount();
      Class.forName(name, false, Loads.class.getClassLoader());
      long added = classes.getTotalLoadedClassCount() - before;
      java.nio.file.Files.writeString(java.nio.file.Path.of("preloaded"), String.valueOf(Long.valueOf(0).equals(added)));
    }
  })";

bool was_preloaded(const TempDir& folder) { return read_file(folder / "preloaded") == "true"; }

std::string label(const std::string& text) {
  return concat("public class Label { public String toString() { return \"", text, "\"; } }");
}

std::string make_app(const TempDir& folder) {
  return pack(compile(folder, "app", {{"App.java", kApp}, {"Loads.java", kLoads}, {"Label.java", label("as-built")}}),
              folder / "app.jar");
}

std::string make_agent(const TempDir& folder, const std::string& jar, const std::string& manifest) {
  return pack(compile(folder, "agent", {{"Agent.java", kAgent}}), folder / jar, manifest);
}

// Debian ships JaCoCo's agent only inside another jar.
std::string unpack_jacoco(const TempDir& folder) {
  output_of({.argv = {default_jdk().tool("jar"), "-xf", "/usr/share/java/org.jacoco.agent.jar", "jacocoagent.jar"},
             .cwd = folder.path()});
  return folder / "jacocoagent.jar";
}

// Has real java record what the command loads, and checks that the template then holds it.
void learn_profile(const ZjavaRig& rig, const Command& command) {
  output_of(rig.unforced(command));
  output_of(rig.zjava(command));
  REQUIRE(rig.templates().at(0).preloaded_classes > 0);
}

// Returns a file of JaCoCo's without its header and its session's record, which ends in two times.
std::string coverage_in(const std::string& file, const std::string& session) {
  const std::string data = read_file(file);
  return data.substr(data.find(session) + session.size() + 2 * sizeof(int64_t));
}

}  // namespace

TEST_CASE("a known agent starts before main, and its options need no other image") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  const std::string app = make_app(folder);
  make_agent(folder, "plain.jar", kKnownManifest);
  make_agent(folder, "able.jar",
             concat(kKnownManifest, "Can-Redefine-Classes: true\nCan-Retransform-Classes: true\n",
                    "Can-Set-Native-Method-Prefix: true\n"));
  pack(compile(folder, "boot", {{"Label.java", label("of the boot loader")}}), folder / "boot.jar");
  const auto with = [&](const Arguments& options) {
    return Command{.argv = options + Arguments{"-cp", app, "App"}, .cwd = folder.path()};
  };
  learn_profile(rig, with({"-javaagent:plain.jar"}));

  CHECK_THAT(rig.compare(with({"-javaagent:plain.jar"})).out,
             contains("premain null main\nfalse false false\nas-built\n[-javaagent:plain.jar]\n"));
  CHECK(was_preloaded(folder));
  CHECK_THAT(rig.compare(with({"-javaagent:plain.jar=rewrite"})).out, contains("\nmodified\n"));
  CHECK_FALSE(was_preloaded(folder));
  CHECK_THAT(rig.compare(with({"-javaagent:able.jar=rewrite-late"})).out, contains("true true true\nmodified\n"));
  CHECK_THAT(rig.compare(with({"-javaagent:plain.jar=boot"})).out, contains("\nof the boot loader\n"));
  CHECK(rig.compare(with({"-javaagent:plain.jar=exit"})).exit_code() == 7);
  CHECK(rig.templates().size() == 1);

  Command several = with({"-javaagent:able.jar=", "-Da=1", "-javaagent:plain.jar=ü=3"});
  several.env["JAVA_TOOL_OPTIONS"] = "-javaagent:plain.jar=first";
  CHECK_THAT(rig.compare(several).out, contains("premain first main\nfalse false false\npremain  main\ntrue"));

  // The report of a fatal error lists native frames, whose addresses differ in each run.
  Command failing = with({"-javaagent:plain.jar=throw"});
  failing.before_exec = [] {
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
  };
  const auto without_frames = [](Result result) {
    result.out = result.out.substr(0, result.out.find("Native frames"));
    return result;
  };
  const Result failure = without_frames(run(rig.zjava(failing)));
  CHECK(failure == without_frames(run(rig.java(failing))));
  CHECK(failure.signal() == SIGABRT);
  CHECK_THAT(failure.err, contains("refused"));
}

TEST_CASE("any other agent runs under java, and the reason leaves out its options") {
  const ZjavaRig rig(default_jdk());
  const TempDir& folder = rig.folder();
  const std::string app = make_app(folder);
  const std::string jacoco = unpack_jacoco(folder);
  const std::pair<std::string, const char*> cases[] = {
      {make_agent(folder, "other.jar", "Premain-Class: Other\n") + "=secret", "Other is not among the known agents"},
      {make_agent(folder, "boot.jar", concat(kKnownManifest, "boot-class-path: app.jar\n")), "Boot-Class-Path"},
      {app, "has no Premain-Class"},
      {folder / "absent.jar", "No such file"},
      {jacoco + "=output=none,inclbootstrapclasses=TRUE,includes=Label", "inclbootstrapclasses"},
  };
  for (const auto& [argument, reason] : cases) {
    const Command command{.argv = {"-javaagent:" + argument, "-cp", app, "App"}, .cwd = folder.path()};
    const Result refusal = run(rig.zjava(command));
    CHECK(refusal.exit_code() == kClientFailureStatus);
    CHECK_THAT(refusal.err, contains(reason) && !contains("secret"));
  }
  const Command command{.argv = {"-javaagent:" + folder / "boot.jar", "-cp", app, "App"}, .cwd = folder.path()};
  CHECK(output_of(rig.unforced(command)) == output_of(rig.java(command)));
  CHECK_THAT(run(rig.zjava({.argv = {"-J-javaagent:" + jacoco, "A.java"}}, "javac")).err,
             contains("compiler's classes"));
}

TEST_CASE("a command with an agent gets no warm-up") {
  const ZjavaRig rig(default_jdk());
  const TempDir& folder = rig.folder();
  const std::string option = concat("-javaagent:", make_agent(folder, "agent.jar", kKnownManifest), "=rewrite");
  const Command command{.argv = {option, "-cp", make_app(folder), "App"}, .cwd = folder.path()};
  CHECK_THAT(run(rig.control(Arguments{"warm", "--", "java"} + command.argv)).err, contains("cannot have a warm-up"));
  rig.configure(R"({"warm_ups": {"App": "App"}})");
  CHECK_THAT(rig.compare(command).out, contains("\nmodified\n"));
}

TEST_CASE("JaCoCo measures the same coverage as under java") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig rig(jdk);
  const TempDir& folder = rig.folder();
  const std::string agent = unpack_jacoco(folder);
  const std::string classes =
      compile(folder, "classes",
              {{"App.java", kApp}, {"Loads.java", kLoads}, {"Label.java", label("as-built")}, {"Covered.java", R"(
    public class Covered {
      public static void main(String[] a) throws Exception {
        App.main(a);
        if (a.length > 0) System.out.printf("%.1f %s%n", 1.5, java.sql.JDBCType.valueOf(a[0]));
        java.util.random.RandomGenerator.of("L32X64MixRandom");
        var own = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File("plugin.jar").toURI().toURL()});
        System.out.println(own.loadClass("Plugin").getConstructor().newInstance().hashCode());
        Class<?> api = Class.forName("org.jacoco.agent.rt.RT");
        Class<?> inner = api.getMethod("getAgent").invoke(null).getClass();
        System.out.println(inner.getPackage().getImplementationTitle() + " " + inner.getProtectionDomain().getCodeSource());
        Loads.note(inner.getPackageName() + ".core.data.ExecutionDataReader");
      }
    })"}});
  const std::string app = pack(classes, folder / "app.jar");
  pack(compile(folder, "plugin", {{"Plugin.java", "public class Plugin { public int hashCode() { return 42; } }"}}),
       folder / "plugin.jar");
  const auto measure = [&](const std::string& options, const std::string& class_path, const Arguments& arguments) {
    const std::string option = concat("-javaagent:", agent, "=append=false,sessionid=session,", options);
    return Command{.argv = Arguments{option, "-cp", class_path, "Covered"} + arguments, .cwd = folder.path()};
  };
  const auto compare_coverage = [&](const Command& command, const std::string& file) {
    const Result expected = run(rig.java(command));
    std::string expected_coverage = coverage_in(folder / file, "session");
    std::filesystem::remove(folder / file);
    CHECK(run(rig.zjava(command)) == expected);
    CHECK_THAT(expected.out, contains("42\nJaCoCo"));
    CHECK(coverage_in(folder / file, "session") == expected_coverage);
    return expected_coverage;
  };
  learn_profile(rig, measure("destfile=first.exec", app, {"DATE"}));

  const std::string all = compare_coverage(measure("destfile=all.exec", app, {"DATE"}), "all.exec");
  CHECK(was_preloaded(folder));
  CHECK_THAT(all, contains("Covered") && contains("Label") && contains("Plugin"));
  // Debian's JaCoCo cannot read the classes of a later JDK, and says so on stderr.
  if (jdk.release == 17) CHECK_THAT(all, contains("java/sql/JDBCType") && contains("L32X64MixRandom"));
  CHECK_THAT(compare_coverage(measure("destfile=few.exec,includes=Cov*", app, {}), "few.exec"),
             contains("Covered") && !contains("Label"));
  CHECK(rig.templates().size() == 1);

  // The class loader reaches this copy of JaCoCo before the agent's jar.
  std::filesystem::copy(agent, folder / "copy.jar");
  compare_coverage(measure("destfile=copy.exec", concat(app, ':', folder / "copy.jar"), {}), "copy.exec");
  CHECK_FALSE(was_preloaded(folder));
}

TEST_CASE("Mockito mocks a final class, whether it attaches its agent or is given it") {
  const bool attaches = GENERATE(true, false);
  const Jdk jdk = EACH_JDK();
  const ZjavaRig rig(jdk);
  const TempDir& folder = rig.folder();
  const std::string classes =
      compile(folder, "classes", {{"Loads.java", kLoads}, {"Label.java", label("")}, {"Mocking.java", R"(
    final class Clock { int hour() { return 12; } }

    public class Mocking {
      public static void main(String[] a) throws Exception {
        Class<?> mockito = Class.forName("org.mockito.Mockito");
        Clock mock = (Clock) mockito.getMethod("mock", Class.class).invoke(null, Clock.class);
        System.out.println(mock.hour() + " " + new Clock().hour());
        Loads.note("Label");
      }
    })"}});
  folder.write("classes/mockito-extensions/org.mockito.plugins.MockMaker", "mock-maker-inline");
  std::string class_path = pack(classes, folder / "app.jar");
  for (const char* name : {"mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis"}) {
    class_path += concat(":/usr/share/java/", name, ".jar");
  }
  Arguments options{"-Dnet.bytebuddy.experimental=true", "-cp", class_path};
  if (!attaches) options.emplace_back("-javaagent:/usr/share/java/byte-buddy-agent.jar");
  const Command command{.argv = options + Arguments{"Mocking"}, .cwd = folder.path()};
  learn_profile(rig, command);
  CHECK(rig.compare(command).out == "0 12\n");
  CHECK(was_preloaded(folder));
}

}  // namespace zygote::testing
