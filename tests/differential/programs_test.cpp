// Real programs, run by plain java and then from a template that holds the classes of a recorded run.

#include <filesystem>
#include <functional>

#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/tools.h"

namespace zygote::testing {
namespace {

struct DebianProgram {
  std::string name;
  std::string package;
  std::string expected_text;
  std::string shell_command;
};

std::vector<DebianProgram> debian_programs() {
  std::vector<DebianProgram> programs;
  for (const Arguments& fields : read_table("tests/differential/programs/programs.tsv")) {
    programs.push_back({fields.at(0), fields.at(1), fields.at(2), fields.at(3)});
  }
  return programs;
}

// Each program needs a template of its own, so the JDKs take turns. ZYGOTE_TEST_JDKS=25 runs all programs on one.
const Jdk& jdk_in_turn(size_t index) { return jdks_under_test()[index % jdks_under_test().size()]; }

// zjava's first use of a command runs java with the recorder, and its second use restores an image. Both must give
// `expected`.
void check_first_two_uses(const ZjavaRig& rig, Command command, const Result& expected,
                          const std::function<Result(const Command&)>& execute) {
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  CHECK(execute(command) == expected);
  command.env["ZYGOTE_REQUIRE_FORK"] = "1";
  CHECK(execute(command) == expected);
  CHECK(rig.templates().at(0).hits > 0);
}

}  // namespace

TEST_CASE("the benchmark's tools give java's output and files") {
  static const std::vector<Tool> tools = workload_tools();
  const size_t index = GENERATE(range(size_t{0}, tools.size()));
  const Tool& tool = tools[index];
  const Jdk& jdk = jdk_in_turn(index);
  if (!tool.installed) return skip(concat(tool.name, " needs the package ", tool.package));
  INFO(tool.name << " on " << jdk);
  const ZjavaRig rig(jdk);
  const Workspace workspace;
  const Command command{.argv = Arguments{"-cp", tool.class_path} + tool.command, .cwd = workspace.folder().path()};
  const auto run_and_collect = [&](const Command& given) {
    Result result = run(given);
    result.out += workspace.take_output();
    return result;
  };
  const Result plain = run_and_collect(rig.java(command));
  CHECK(!plain.out.empty());
  check_first_two_uses(rig, rig.zjava(command), plain, run_and_collect);
}

TEST_CASE("Debian's programs give java's output through a link named java") {
  static const std::vector<DebianProgram> programs = debian_programs();
  const size_t index = GENERATE(range(size_t{0}, programs.size()));
  const DebianProgram& tested = programs[index];
  const Jdk& jdk = jdk_in_turn(index);
  if (!run({.argv = {"sh", "-c", "dpkg-query --status " + tested.package}}).ok()) {
    return skip(concat(tested.name, " needs the package ", tested.package));
  }
  INFO(tested.name << " on " << jdk);
  const ZjavaRig rig(jdk);
  const TempDir folder;
  std::filesystem::copy(source_file("tests/differential/programs"), folder.path());
  for (const char* name : {"/java", "/javac"})
    std::filesystem::create_symlink(program("zjava"), folder.make_folder("bin") + name);

  Command command = rig.with_environment({.argv = {"sh", "-c", "rm -rf out && mkdir out && " + tested.shell_command},
                                          .env = {{"jars", "/usr/share/java"}},
                                          .cwd = folder.path()});
  const Result plain = run(command);
  CHECK_THAT(plain.out + plain.err, contains(tested.expected_text));
  command.env["PATH"]->insert(0, folder / "bin:");
  check_first_two_uses(rig, command, plain, run);
}

}  // namespace zygote::testing
