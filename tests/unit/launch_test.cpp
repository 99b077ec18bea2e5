#include <filesystem>

#include "base/error.h"
#include "base/jdk/class_path.h"
#include "base/jdk/jdk.h"
#include "base/jdk/vm_options.h"
#include "base/text.h"
#include "cli/zjava/argument_files.h"
#include "cli/zjava/jar.h"
#include "cli/zjava/template_key.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

std::string zip_fields(std::initializer_list<std::pair<size_t, int>> values_and_sizes) {
  std::string bytes;
  for (auto [value, size] : values_and_sizes) {
    for (; size > 0; --size, value >>= 8U) bytes += static_cast<char>(value & 0xffU);
  }
  return bytes;
}

// A zip file whose one entry is this manifest, stored.
std::string jar_with(const std::string& manifest, const std::string& comment = "") {
  const std::string name = "META-INF/MANIFEST.MF";
  const std::string sizes = zip_fields({{manifest.size(), 4}, {manifest.size(), 4}, {name.size(), 2}});
  const std::string entry = concat("PK\3\4", zip_fields({{0, 14}}), sizes, zip_fields({{0, 2}}), name, manifest);
  const std::string directory = concat("PK\1\2", zip_fields({{0, 16}}), sizes, zip_fields({{0, 16}}), name);
  return concat(entry, directory, "PK\5\6",
                zip_fields({{0, 4}, {1, 2}, {1, 2}, {directory.size(), 4}, {entry.size(), 4}, {comment.size(), 2}}),
                comment);
}

DividedCommand divided(const Arguments& arguments, const std::optional<WarmUp>& warm_up = std::nullopt) {
  const zygote::Jdk jdk{.home = "/opt/jdk", .release = 17};
  return divide_command(jdk, parse_java_command(jdk, arguments), warm_up);
}

}  // namespace

TEST_CASE("a JDK is known by its release file") {
  const TempDir folder;
  CHECK_THROWS_WITH(zygote::find_jdk(folder / "absent"), contains("no JDK at"));
  CHECK_THROWS_WITH(zygote::find_jdk(folder.path()), contains("is not a JDK"));
  folder.write("release", "\xEF\xBB\xBFJAVA_VERSION_DATE=\"2020\"\r\n\r\nJAVA_VERSION=\"21.0.2\"\r\n");
  CHECK_THROWS_WITH(zygote::find_jdk(folder.path()), contains("libjvm.so"));
  folder.write("lib/server/libjvm.so", "");
  CHECK(zygote::find_jdk(folder.path()).release == 21);
  folder.write("release", "JAVA_VERSION=\"1.8.0_402\"");
  CHECK(jdk_of_tool(examine_tool(folder.write("bin/java", "\177ELF", 0755)).value()).release == 8);
  for (const std::string& wrapper :
       {folder.write("shims/java", "\177ELF", 0755), folder.write("bin/javac", "#!/bin/sh\n", 0755)}) {
    CHECK_THROWS_WITH(jdk_of_tool(examine_tool(wrapper).value()), contains("not the launcher"));
  }
}

TEST_CASE("a JDK's VM is the first that its list names, and -server leaves another to java") {
  const TempDir home;
  const zygote::Jdk jdk{.home = home.path(), .release = 17};
  home.write("lib/jvm.cfg", "-server KNOWN\n-client IGNORE\n");
  CHECK(parse_java_command(jdk, Arguments{"-server", "Main"}).vm_options.empty());
  home.write("lib/jvm.cfg", "# not -this\r\n\r\n-client\tKNOWN\r\n-server KNOWN\r\n");
  CHECK(jdk.libjvm() == home / "lib/client/libjvm.so");
  CHECK_THROWS_WITH(parse_java_command(jdk, Arguments{"-server", "Main"}), contains("-server"));
}

TEST_CASE("a JDK contains only what is in its own folder") {
  const zygote::Jdk jdk{.home = "/opt/jdk"};
  CHECK(jdk.contains("/opt/jdk/lib/libnet.so"));
  CHECK_FALSE(jdk.contains("/opt/jdk-extras/libnet.so"));
}

TEST_CASE("a wildcard stands for the jars in its folder") {
  const TempDir folder;
  for (const char* name : {"a/.hidden.JAR", "a/x.Jar", "a/x.zip", "a/x:y.jar", "b/*", "b/x.jar"})
    folder.write(name, "");
  CHECK(expand_class_path(concat(folder / "a/*", "::", folder / "a/*.jar")) ==
        Arguments{folder / "a/.hidden.JAR", "", folder / "a/*.jar"});
  CHECK(expand_class_path(folder / "b/*") == Arguments{folder / "b/*"});
  CHECK(expand_class_path(folder / "*") == Arguments{folder / "*"});
}

TEST_CASE("the leading jars are canonical and end at the first entry that is no file") {
  const TempDir folder;
  const std::string jar = folder.write("lib/a.jar", "");
  std::filesystem::create_symlink(jar, folder / "link.jar");
  CHECK(leading_jars(Arguments{folder / "lib/../lib/a.jar", folder / "link.jar", folder / "lib", jar}) ==
        Arguments{jar, jar});
  CHECK(leading_jars(Arguments{"", jar}).empty());
  CHECK(leading_jars(Arguments{folder / "absent.jar", jar}).empty());
}

TEST_CASE("an argument file is split as the launcher splits it") {
  CHECK(split_argument_file("a\\b \"c\\td\"'\"' # no\r\n\r\n\t'' \"e\\\n  f\" 'open\ng ''") ==
        Arguments{"a\\b", "c\td\"", "", "ef", "open", "g"});
  CHECK_THROWS_WITH(split_argument_file("a#b"), contains("comment inside a word"));
  CHECK_THROWS_WITH(split_argument_file("\"a\\"), contains("inside an escape"));
  CHECK(split_option_variable(" a'b c'\"'\"\td\\ ") == Arguments{"ab c'", "d\\"});
  CHECK_THROWS_WITH(split_option_variable("a 'b"), contains("unmatched quote"));
}

TEST_CASE("any words survive an argument file") {
  const Arguments words{"-Da=\"b\" \\n 'c' #d", "", "@e\r\n\tf\xff\\"};
  CHECK(split_argument_file(join_argument_file(words)) == words);
}

TEST_CASE("a refused VM option is named with its remedy") {
  CHECK_THAT(why_not_forkable(Arguments{"-Xmx1g", "-XX:+UseZGC"}).value(),
             contains("-XX:+UseZGC") && contains("UseG1GC"));
  CHECK_THAT(why_not_forkable(Arguments{"-javaagent:a\nb"}).value(), contains("a\\nb"));
  for (const char* debugger : {"-agentlib:jdwp=transport=dt_socket,server=y", "-Xrunjdwp:transport=dt_socket"}) {
    CHECK_THAT(why_not_forkable(Arguments{debugger}).value(), contains("plain java") && !contains("jcmd"));
  }
  CHECK(!why_not_forkable(Arguments{"-XX:-UseZGC", "-Xlog:disable", "-XX:+SomeNewFlag"}));
  for (const char* option : {"-XX:+SomeNewFlag", "-Xbootclasspath/a:x", "-Djava.home=/", "-D"}) {
    CHECK(!is_harmless_vm_option(option));
  }
}

TEST_CASE("a jar is launchable only if the launcher would say nothing") {
  const TempDir folder;
  const auto check_jar = [&](const std::string& bytes) { check_launchable_jar(folder.write("a.jar", bytes)); };
  const std::string good = jar_with("Main-Class: Lo\r\n ng\r\n\r\nnot looked at", "a comment");
  CHECK_NOTHROW(check_jar(good));
  CHECK_NOTHROW(check_jar("#!/bin/sh\n" + good));
  CHECK_THROWS_WITH(check_jar(jar_with("splashscreen-image: a.png\n")), contains("SplashScreen-Image"));
  CHECK_THROWS_WITH(check_jar(jar_with("launcher-agent-class: A\n")), contains("Launcher-Agent-Class"));
  CHECK_THROWS_WITH(check_jar(jar_with("Main-Class:A\n")), contains("malformed"));
  for (size_t size = 0; size < good.size(); ++size)
    CHECK_THROWS_WITH(check_jar(good.substr(0, size)), contains("not a plain zip"));
}

TEST_CASE("a command is divided between the template and the request") {
  const Arguments arguments{"-Dapp=1", "-Dflag", "-Djava.io.tmpdir=/t", "--add-opens", "a/b=c", "-p", "/m", "-m",
                            "x/y",     "-ea"};
  const DividedCommand command = divided(arguments);
  CHECK(command.requested.vm_options ==
        Arguments{"-Djava.io.tmpdir=/t", "--add-opens=a/b=c", "--module-path=/m", "-Djdk.module.main=x"});
  CHECK(command.program.properties == Arguments{"app=1", "flag=", "jdk.module.path=/m"});
  CHECK(command.program.arguments == Arguments{"-ea"});
  CHECK(divided(arguments, WarmUp{"Warm"}).requested.vm_options.front() == "-Dapp=1");
  for (const Arguments& malformed :
       {Arguments{"-cp", "-ea", "A"}, {"--source", "17", "-jar", "a"}, {"-m"}, {""}, {"-ea"}}) {
    CHECK_THROWS_AS(divided(malformed), Error);
  }
}

TEST_CASE("a script's first line gives its options as one word") {
  const DividedCommand command = divided({"--source 17 -ea", "script", "a"});
  CHECK(command.requested.vm_options ==
        Arguments{"-Djdk.internal.javac.source=17", "-ea", "--add-modules=ALL-DEFAULT"});
  CHECK((command.program.mode == LaunchMode::kSource && command.program.target == "script"));
}

TEST_CASE("a command is informational if it asks the launcher something before it names a program") {
  for (const Arguments& asking : {Arguments{},
                                  {"-Xrs", "-version"},
                                  {"-cp", "a", "--list-modules"},
                                  {"-d", "java.base"},
                                  {"--add-modules", "a", "--dry-run", "Main"},
                                  {"-cp"}}) {
    CHECK(is_informational("java", asking));
  }
  for (const Arguments& running : {Arguments{"Main", "-version"},
                                   {"-showversion", "Main"},
                                   {"-jar", "a", "--help"},
                                   {"--module=a/b", "--version"},
                                   {"@/absent", "-version"}}) {
    CHECK_FALSE(is_informational("java", running));
  }
  CHECK(is_informational("javac", Arguments{"-J-Xrs", "-version"}));
  CHECK_FALSE(is_informational("javac", Arguments{"-version", "A.java"}));
}

TEST_CASE("keys agree for a shared prefix of jars and differ with a VM option") {
  const TempDir folder;
  const std::string first = folder.write("a.jar", "");
  const auto keys = [&](const Arguments& options, const std::string& second) {
    return template_keys(
        divided(options + Arguments{"-cp", concat(first, ':', folder.write(second, "")), "A"}).requested);
  };
  const std::vector<TemplateKey> plain = keys({}, "b.jar");
  REQUIRE(plain.size() == 3);
  CHECK(plain[0].jar_count == 2);
  CHECK(keys({"-Dapp=1"}, "b.jar")[0].name == plain[0].name);
  CHECK(keys({}, "c.jar")[0].name != plain[0].name);
  CHECK(keys({}, "c.jar")[1].name == plain[1].name);
  CHECK(keys({"-ea"}, "b.jar")[1].name != plain[1].name);
}

}  // namespace zygote::testing
