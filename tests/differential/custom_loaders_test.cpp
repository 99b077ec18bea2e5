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
  CHECK(host.has_compiled_code());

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
