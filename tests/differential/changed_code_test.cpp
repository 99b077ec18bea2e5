// What the template has resolved or linked must give way when a program's classes turn out otherwise.

#include <map>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

// The arguments are a way to change a class, the agent's jar, the folder and the jar of the second classes, and a
// library.
constexpr const char* kChanger = R"(import java.lang.instrument.*; import java.lang.invoke.*; import java.nio.file.*;
  import java.security.ProtectionDomain;
  public class Changer extends api.Base {
    interface Bootstrap {
      CallSite link(MethodHandles.Lookup l, String n, MethodType a, MethodType b, MethodHandle h, MethodType c) throws Exception;
    }
    static Instrumentation agent;
    public static void agentmain(String options, Instrumentation given) { agent = given; }
    static native void define(ClassLoader loader, byte[] file);
    String inherited() { return super.text(); }

    public static void main(String[] a) throws Exception {
      ClassLoader loader = Changer.class.getClassLoader();
      byte[] second = Files.readAllBytes(Path.of(a[2], "api/Api.class"));
      com.sun.tools.attach.VirtualMachine.attach("" + ProcessHandle.current().pid()).loadAgent(a[1]);
      switch (a[0]) {
        case "boot" -> agent.appendToBootstrapClassLoaderSearch(new java.util.jar.JarFile(a[3]));
        case "jni" -> { System.load(a[4]); define(loader, second); }
        case "unsafe" -> {
          Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
          unsafe.getMethod("defineClass", String.class, byte[].class, int.class, int.class, ClassLoader.class, ProtectionDomain.class)
              .invoke(unsafe.getMethod("getUnsafe").invoke(null), "api.Api", second, 0, second.length, loader, null);
        }
        case "retransform" -> {
          agent.retransformClasses(Changer.class, Class.forName("Idle"));
          System.gc();
          agent.addTransformer(new ClassFileTransformer() {
            public byte[] transform(ClassLoader l, String name, Class<?> c, ProtectionDomain d, byte[] b) {
              return "api/Api".equals(name) ? second : null;
            }
          });
        }
        case "redefine" -> {
          agent.redefineClasses(new ClassDefinition(api.Base.class, Files.readAllBytes(Path.of(a[2], "api/Base.class"))));
          System.gc();
        }
      }
      Bootstrap reference = LambdaMetafactory::metafactory;
      System.out.println(api.Api.name() + " " + new api.Api().text + " " + Idle.name() + " " + new Changer().inherited());
    }
  }
  class Idle { static String name() { return api.Api.name(); } })";

std::map<std::string, std::string> api_sources(const std::string& version, const std::string& more_fields = "") {
  return {{"Api.java", concat("package api; public class Api { ", more_fields, " public String text = \"", version,
                              "\"; public static String name() { return \"", version, "\"; } }")},
          {"Base.java",
           concat("package api; public class Base { public final String text() { return \"", version, "\"; } }")}};
}

void learn_from(const ZjavaRig& rig, const Command& command) {
  output_of(rig.zjava(command));
  output_of(rig.control({"stop", "--all"}));
}

}  // namespace

TEST_CASE("resolved references follow a class in whatever way it is replaced") {
  const Jdk jdk = EACH_JDK();
  const ZjavaRig rig(jdk);
  const TempDir& folder = rig.folder();
  std::map<std::string, std::string> sources = api_sources("first");
  sources["Changer.java"] = kChanger;
  const std::string jar = pack(compile(folder, "first", sources), folder / "app.jar",
                               "Agent-Class: Changer\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n");
  const std::string second = compile(folder, "second", api_sources("second", "long padding; Object more;"));
  const Arguments files{jar, second, pack(second, folder / "second.jar"), fixture_file("libdefiner.so")};
  Arguments options{"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "--enable-native-access=ALL-UNNAMED",
                    "-Djdk.attach.allowAttachSelf", "-cp", jar};
  if (jdk.release > 17) options.emplace_back("-XX:+EnableDynamicAgentLoading");
  const auto changer = [&](const char* way) { return Command{.argv = options + Arguments{"Changer", way} + files}; };
  learn_from(rig, changer("none"));
  CHECK(rig.compare(changer("none")).out == "first first first first\n");
  for (const char* way : {"boot", "jni", "unsafe", "retransform"}) {
    CHECK(rig.compare(changer(way)).out == "second second second first\n");
  }
  CHECK(rig.compare(changer("redefine")).out == "first first first second\n");
}

TEST_CASE("a security manager is asked about a reference to another jar") {
  const ZjavaRig rig(jdks_under_test().front());
  const TempDir& folder = rig.folder();
  std::map<std::string, std::string> sources = api_sources("first");
  const std::string library = pack(compile(folder, "library", sources), folder / "library.jar");
  sources["Guarded.java"] = R"(public class Guarded {
    public static void main(String[] a) throws Exception {
      Guarded.class.getClassLoader().loadClass("api.Api").getMethod("name").invoke(null);
      if (a.length > 0) System.setSecurityManager(new SecurityManager() {
        public void checkPermission(java.security.Permission permission) {}
        public void checkPackageAccess(String name) { if (name.equals("api")) throw new SecurityException("denied"); }
      });
      try { System.out.println(api.Api.name()); } catch (SecurityException e) { System.out.println(e.getMessage()); }
    }
  })";
  const std::string jar = pack(compile(folder, "classes", sources), folder / "app.jar");
  const Command command{.argv = {"-cp", concat(library, ':', jar), "Guarded"}};
  learn_from(rig, command);
  CHECK(rig.compare(command).out == "first\n");
  CHECK(rig.compare({.argv = command.argv + Arguments{"guard"}}).out == "denied\n");
}

TEST_CASE("a class that interns strings does not find its own literals interned already") {
  const ZjavaRig rig(EACH_JDK());
  const std::string classes = compile(rig.folder(), "classes", {{"Puzzle.java", R"(public class Puzzle {
    public static void main(String[] a) {
      for (int turns = 0; turns < 2000; turns++) {}
      String built = new StringBuilder("puz").append("zling").toString();
      built.intern();
      System.out.println(built == "puzzling");
    }
  })"}});
  const Command command{.argv = {"-cp", pack(classes, rig.folder() / "app.jar"), "Puzzle"}};
  learn_from(rig, command);
  CHECK(rig.compare(command).out == "true\n");
}

TEST_CASE("a call site that is out of date or impossible does not keep a program from its image") {
  const ZjavaRig rig(EACH_JDK());
  const TempDir& folder = rig.folder();
  const std::string classes = compile(folder, "classes", {{"Main.java", R"(public class Main {
    sealed interface Closed permits Only { void run(); }
    record Only() implements Closed { public void run() {} }
    public static void main(String[] a) { Runnable task = new Only()::run; task.run(); System.out.println("done"); }
  })"}});
  const Command command{.argv = {"-cp", pack(classes, folder / "app.jar"), "Main"}};
  learn_from(rig, command);
  const std::string profile = concat("profiles/", folder_entries(folder / "profiles").at(0));
  std::string text = read_file(folder / profile);
  const size_t site = text.find("/site lambda run (LMain$Only;)Ljava/lang/Runnable; ()V ()V 5 Main$Only run ()V\n");
  REQUIRE(site != std::string::npos);
  folder.write(profile, text.insert(site, R"(/site lambda run ()LMain$Closed; ()V ()V 6 java.lang.System gc ()V
/site lambda run ()I ()V ()V 6 java.lang.System gc ()V
/site lambda run ()Ljava/lang/Runnable; ()V ()V 1 java.lang.System gc ()V
/site lambda run ()Ljava/lang/Runnable; ()V ()V 8 java.lang.System gc ()V
/site lambda run ()LMissing; ()V ()V 6 java.lang.System gc ()V
/site lambda too short
/site concat (V)V _
/site unknown kind
)"));
  CHECK(rig.compare(command).out == "done\n");
}

}  // namespace zygote::testing
