// Scripts ask for java's version before they run their program.

#include <unistd.h>

#include <numeric>

#include "tests/differential/zjava_rig.h"

namespace zygote::testing {
namespace {

// A command that asks for the version may always fall back to java, so only the count of hits shows a restore.
uint64_t count_hits(const ZjavaRig& rig) {
  const std::vector<ListedTemplate> all = rig.templates();
  return std::accumulate(all.begin(), all.end(), uint64_t{0},
                         [](uint64_t sum, const ListedTemplate& each) { return sum + each.hits; });
}

}  // namespace

TEST_CASE("the version comes from an image, on the same stream and after the same notices") {
  const ZjavaRig rig(EACH_JDK());
  CHECK_THAT(rig.compare({.argv = {"-version"}}).err, contains("mixed mode"));
  CHECK_THAT(rig.compare({.argv = {"-cp", fixture_jar("probes"), "--version"}}).out, contains("mixed mode"));
  CHECK(rig.compare({.argv = {"-version"}, .descriptors = {{STDERR_FILENO, kClosed}}}).ok());
  const Command with_notices{
      .argv = {"@" + rig.folder().write("options", "-Dd=4 -version")},
      .env = {{"JAVA_TOOL_OPTIONS", "-Da=1"}, {"JDK_JAVA_OPTIONS", "-Db=2"}, {"_JAVA_OPTIONS", "-Dc=3"}}};
  CHECK_THAT(rig.compare(with_notices).err, contains("Picked up _JAVA_OPTIONS") && contains("mixed mode"));
  CHECK(rig.templates().size() == 1);
  CHECK(count_hits(rig) == 4);

  CHECK_THAT(rig.compare({.argv = {"-Xint", "-Xshare:off", "-version"}}).err, contains("interpreted mode)"));
  CHECK_THAT(rig.compare({.argv = {"-version"}}, "javac").out, contains("javac"));
  CHECK(count_hits(rig) == 6);
}

TEST_CASE("java gives the version if the options are wrong or unusual, even if a fork is required") {
  const ZjavaRig rig(EACH_JDK());
  for (const char* wrong :
       {"-Xmx1k", "-Xmxlots", "-Xss1", "--add-modules=absent", "-XX:+Absent", "-javaagent:absent"}) {
    CHECK(rig.compare({.argv = {wrong, "-version"}}).exit_code() == 1);
  }
  CHECK(rig.compare({.argv = {"-version"}, .env = {{"JDK_JAVA_OPTIONS", "-version"}}}).exit_code() == 1);
  CHECK_THAT(rig.compare({.argv = {"-version", "Main"}}).err, contains("mixed mode"));
  CHECK_THAT(rig.compare({.argv = {"--add-opens=absent/p=ALL-UNNAMED", "-version"}}).err, contains("WARNING"));
  CHECK_THAT(rig.compare({.argv = {"-fullversion"}}).err, contains("full version"));
  CHECK(count_hits(rig) == 0);
}

}  // namespace zygote::testing
