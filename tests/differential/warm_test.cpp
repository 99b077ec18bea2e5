// `zygotectl warm`, and the calls that zjava then serves from the warm image.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/differential/zjava_rig.h"

namespace zygote::testing {
namespace {

// A tool whose script asks for java's version first, as many do.
class ScriptedTool {
 public:
  explicit ScriptedTool(const Jdk& jdk) : rig(jdk) {
    for (const char* name : {"a.txt", "b.txt", "elsewhere/a.txt"}) project.write(name, name);
    project.write(
        "tool",
        concat("#!/bin/sh\n$JAVA -version 2>/dev/null && exec $JAVA -cp ", fixture_jar("e2e"), " Keeper \"$@\"\n"),
        0755);
  }

  [[nodiscard]] Result warm(const Arguments& arguments, const std::string& java = program("zjava")) const {
    Command command = rig.control(Arguments{"warm", "--", "./tool"} + arguments);
    command.env.insert({{"JAVA", java}, {"COLOUR", "red"}, {"PASSWORD", "secret"}});
    command.cwd = project.path();
    return run(command);
  }

  [[nodiscard]] std::string call(const Arguments& arguments, const std::string& colour = "red",
                                 const std::string& folder = "") const {
    return output_of(rig.with_environment({.argv = Arguments{project / "tool"} + arguments,
                                           .env = {{"JAVA", program("zjava")}, {"COLOUR", colour}},
                                           .cwd = project / folder}));
  }

  [[nodiscard]] std::string settings() const { return read_file(rig.folder() / "config/zygote/zjava.json"); }

  ZjavaRig rig;
  TempDir project;
};

TEST_CASE("zygotectl warm sets up a warm-up from a script, and calls that differ get an exact image") {
  const ScriptedTool tool(EACH_JDK());
  tool.rig.configure(R"({"max_templates": 9, "warm_ups": {"Other": "Other sample"}})");
  const Result result = tool.warm({"variable", "a.txt"});
  INFO(result);
  CHECK_THAT(result.out,
             contains("the variables: COLOUR") && contains("times as fast") && !contains("does not use it"));
  CHECK_THAT(tool.settings(), contains("\"max_templates\": 9") && contains("Other sample") && !contains("secret"));

  CHECK(tool.call({"variable", "b.txt"}) == "kept: red\nb.txt\nwarm\n");
  CHECK(tool.call({"variable", "a.txt"}, "red", "elsewhere") == "kept: red\nelsewhere/a.txt\nwarm\n");
  CHECK(tool.call({"variable", "b.txt"}, "blue") == "kept: blue\nb.txt\nexact\n");
  CHECK(tool.call({"variable", "-q", "b.txt"}) == "kept: red\n.\nexact\n");
  CHECK_THAT(output_of(tool.rig.control({"status"})), contains("the call differs in the variable COLOUR"));
}

TEST_CASE("zygotectl warm ends a script where its Java program would start") {
  const ScriptedTool tool(default_jdk());
  std::filesystem::create_symlink(fixture_jar("e2e"), tool.project / "link.jar");
  tool.project.write("tool", "#!/bin/sh\n$JAVA -cp link.jar Keeper class-path \"$1\" >new\nmv new \"$1\"\n");
  CHECK_THAT(tool.warm({"a.txt"}).out, contains("times as fast") && !contains("does not use it"));
  CHECK(read_file(tool.project / "a.txt") == "a.txt");
  CHECK(tool.call({"b.txt"}).empty());
  CHECK(read_file(tool.project / "b.txt") == "kept: link.jar\nb.txt\nwarm\n");
}

TEST_CASE("zygotectl warm says if the script does not reach zjava") {
  const ScriptedTool tool(default_jdk());
  CHECK_THAT(tool.warm({"nothing"}, "java").out, contains("./tool does not use it yet"));
}

TEST_CASE("zygotectl warm changes nothing if the command would write a file") {
  const ScriptedTool tool(default_jdk());
  const Result result = tool.warm({"write"});
  CHECK(result.exit_code() == 125);
  CHECK_THAT(result.err, contains("tried to change " + tool.project / "a.txt"));
  CHECK(read_file(tool.project / "a.txt") == "a.txt");
  CHECK(tool.settings() == "{}");
  CHECK_THAT(run(tool.rig.control({"warm", "--", "true"})).err, contains("true ran no Java program"));
}

TEST_CASE("a program whose warm-up is refused still runs from an exact image") {
  const ScriptedTool tool(default_jdk());
  tool.rig.configure(
      concat(R"({"warm_ups": {"Keeper": {"command": "Keeper delete", "directory": ")", tool.project.path(), "\"}}}"));
  CHECK(tool.call({"nothing", "a.txt"}) == "kept: \na.txt\nexact\n");
  CHECK_THAT(output_of(tool.rig.control({"status"})), contains("the warm-up tried to change"));
}

}  // namespace
}  // namespace zygote::testing
