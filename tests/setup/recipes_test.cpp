// The recipes in docs/guides/tools.md work as they are shown, on the example project.

#include <filesystem>

#include <nlohmann/json.hpp>

#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/setup/session.h"

namespace zygote::testing {
namespace {

namespace fs = std::filesystem;

std::string gradle_script() { return variable("HOME").value_or("") + "/.cache/zygote/tools/bin/gradle"; }

// A copy of the example project, in a home whose settings keep the build tools offline and without daemons.
class Project {
 public:
  Project() {
    const TempDir& home = rig_.folder();
    fs::copy(source_file("docs/examples/builds"), path_, fs::copy_options::recursive);
    home.write("project/.mvn/maven.config", "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n");
    home.write(".gradle/gradle.properties", "org.gradle.daemon=false\n");
    home.write(".gradle/init.d/offline.gradle", R"(
      gradle.startParameter.offline = true
      allprojects { repositories { maven { url = 'file:///usr/share/maven-repo' } } })");
    home.write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n");
    fs::create_symlink(gradle_script(), home.make_folder("bin") + "/gradle");
  }

  [[nodiscard]] const ZjavaRig& rig() const { return rig_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] Command command(const std::string& script) const {
    Command command = in_shell(rig_, script);
    const TempDir& home = rig_.folder();
    command.cwd = path_;
    command.env["PATH"] = concat(home / "bin", ':', command.env["PATH"].value());
    command.env["GRADLE_USER_HOME"] = home / ".gradle";
    command.env["MAVEN_OPTS"] = "-Duser.home=" + home.path();
    for (const char* name : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}) command.env[name] = std::nullopt;
    return command;
  }

  // Returns the commands of the guide's section. Its other blocks must be parts of the project's `file`.
  [[nodiscard]] Command recipe(const std::string& heading, const std::string& file = "") const {
    const std::string guide = read_file(source_file("docs/guides/tools.md"));
    const size_t start = guide.find(concat("\n### ", heading, '\n'));
    REQUIRE(start != std::string::npos);
    std::string script;
    std::string language;
    for (const std::string& line : split(guide.substr(start, guide.find("\n### ", start + 1) - start), '\n')) {
      if (line.starts_with("```")) {
        language = line.substr(3);
      } else if (language == "sh") {
        script += line + '\n';
      } else if (!language.empty()) {
        CHECK_THAT(read_file(concat(path_, '/', file)), contains(line + '\n'));
      }
    }
    REQUIRE_FALSE(script.empty());
    return command(script);
  }

  // Returns how many calls ran from an image, among the programs that have `part` in their name.
  [[nodiscard]] int hits(const std::string& part) const {
    const auto report = nlohmann::json::parse(output_of(rig_.control({"stats", "--json"})));
    int total = 0;
    for (const auto& each : report.at("programs")) {
      if (each.at("program").get<std::string>().find(part) != std::string::npos) total += each.at("hits").get<int>();
    }
    return total;
  }

 private:
  ZjavaRig rig_{default_jdk()};
  std::string path_ = rig_.folder() / "project";
};

}  // namespace

TEST_CASE("the recipe for Maven runs Maven and its tests from images") {
  const Project project;
  CHECK_THAT(output_of(project.recipe("Maven")), contains("Tests run: 1, Failures: 0"));
  CHECK(project.hits("classworlds") == 1);
  CHECK(project.hits("surefire") == 1);
}

TEST_CASE("the recipe for Gradle runs Gradle's client and its tests from images") {
  if (!fs::exists(gradle_script())) return skip("Gradle is not installed; ./dev test needs micromamba for that");
  const Project project;
  output_of(project.recipe("Gradle", "build.gradle"));
  CHECK_THAT(read_file(project.path() + "/build/test-results/test/TEST-PricesTest.xml"),
             contains(R"(tests="1" skipped="0" failures="0" errors="0")"));
  CHECK(project.hits("gradle-cli") == 1);
  CHECK(project.hits("GradleWorkerMain") == 1);
}

TEST_CASE("the recipe for Ant runs Ant and its forked task from images") {
  const Project project;
  CHECK_THAT(output_of(project.recipe("Ant", "build.xml")), contains("[java] 120\n"));
  CHECK(project.hits("ant.launch") == 1);
  CHECK(project.hits("Prices") == 1);
}

// These share a case because javac's image takes long to build.
TEST_CASE("the recipes for a Makefile and a pre-commit hook need no set-up in the shell") {
  const Project project;
  CHECK(output_of(project.recipe("A Makefile", "Makefile")).ends_with("\n120\n"));
  CHECK(project.hits("Prices") == 1);
  CHECK(project.hits("javac") == 1);

  CHECK_THAT(output_of(project.recipe("A pre-commit hook", "pre-commit")), contains("Add prices"));
  const Result refused = run(project.command("echo oops >>src/main/java/Prices.java; git commit -am Break"));
  CHECK(refused.exit_code() == 1);
  CHECK_THAT(refused.err, contains("Prices.java"));
  CHECK(project.hits("javac") == 3);
}

TEST_CASE("with the recipe for CI, a job's first calls use the images of the job before it") {
  const Project project;
  Command job = project.recipe("A CI cache");
  job.env["ZYGOTE_DIR"] = job.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  job.env["XDG_RUNTIME_DIR"] = project.rig().folder().path();
  CHECK_THAT(output_of(job), contains("it has no image yet"));

  // Each job has a new machine, on which only the cache is restored.
  Command next_machine = job;
  next_machine.argv.back() = R"(zygotectl stats --zero; cd; tar cf cache.tar .cache/zygote
                                rm -r .cache .local zygote project/out; tar xf cache.tar)";
  output_of(next_machine);
  const std::string output = output_of(job);
  CHECK_THAT(output, contains("[java] 120\n"));
  CHECK_THAT(output, contains("\ntotal "));
  CHECK_THAT(output, !contains("REASON"));

  next_machine.argv.back() = "zygotectl stats --json";
  CHECK(nlohmann::json::parse(output_of(next_machine)).at("hits") >= 2);
}

}  // namespace zygote::testing
