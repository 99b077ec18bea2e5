#include "protocol/template/warmth.h"

#include "daemon/template/outcomes.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("only the input files of a warm-up may be replaced, by files of the same kind") {
  const Warmth warmth{.arguments = {{{"-c"}, {"rules.xml"}, {"src/A.java", true}, {"--"}, {"lib", true}}}};
  const auto is_warm = [&warmth](const Arguments& arguments) {
    return !find_difference(warmth, {.program = {.arguments = arguments}, .is_of_warmed_program = true});
  };
  CHECK(is_warm({"-c", "rules.xml", "B.java", "x/C.java", "--", ".", "other"}));
  CHECK_FALSE(is_warm({"-c", "other.xml", "B.java", "--", "lib"}));
  CHECK_FALSE(is_warm({"-c", "rules.xml", "--", "lib"}));
  CHECK_FALSE(is_warm({"-c", "rules.xml", "B.kt", "--", "lib"}));
  CHECK_FALSE(is_warm({"-c", "rules.xml", "@more.java", "--", "lib"}));
  CHECK_FALSE(is_warm({"-c", "rules.xml", "B.java", "--", "lib", "-q"}));
  CHECK_FALSE(is_warm({"-c", "rules.xml", "B.java"}));
  CHECK_FALSE(find_difference(warmth, {.program = {.arguments = {"of another program"}}}));
}

TEST_CASE("a template that has read who the user is, or its own command, serves only the same") {
  const Program program{.target = "Main", .arguments = {"a"}};
  const Warmth of_user{.properties = {{"user.home", "/root"}}};
  CHECK_FALSE(find_difference(of_user, {.program = program}));
  CHECK(find_difference(of_user, {.program = program, .is_of_other_user = true}) == "the property user.home");
  CHECK_FALSE(find_difference({.properties = {{"sun.java.command", "Main a"}}}, {.program = program}));
  CHECK(find_difference({.properties = {{"sun.java.command", "Main b"}}}, {.program = program}));
}

TEST_CASE("a word may differ between exact and warm runs only if it varies among both") {
  const auto differ = [](const Arguments& exact, const Arguments& warm) {
    const auto outcomes = [](const Arguments& outputs) {
      std::vector<RunOutcome> runs;
      for (const std::string& output : outputs) runs.push_back({.output = output});
      return runs;
    };
    return !show_difference(outcomes(exact), outcomes(warm)).empty();
  };
  CHECK_FALSE(differ({"took 912 ms\n", "took 907 ms\n"}, {"took  14 ms\n", "took   9 ms\n"}));
  CHECK(differ({"at 1\n", "at 2\n"}, {"at 0\n", "at 0\n"}));
  CHECK(differ({"at 1\n", "at 1\n"}, {"at 2\n", "at 3\n"}));
  CHECK(differ({"at 1 good\n", "at 2 good\n"}, {"at 3 bad\n", "at 4 bad\n"}));
  CHECK(differ({"at 1\n", "at 2\n"}, {"at 3\nagain\n", "at 4\nagain\n"}));
}

}  // namespace
}  // namespace zygote::testing
