// The template links lambdas, resolves references and runs pure initializers. Each case shows that this happens, for
// the class path and for a program's own loader, and that the result stays the same.

#include <filesystem>

#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

// Every member has another place, another type or other flags than in the jar.
constexpr const char* kOtherAccount = R"(package prepared;
  class Account {
    Object padding = "padding";
    static boolean isOpen;
    private long number = 1;
    final int balance = Integer.parseInt("20");
    static String bank() { return "second bank"; }
    String extra() { return "extra"; }
    String kind() { return "second kind"; }
    final String owner() { return "second owner"; }
  })";

constexpr const char* kOtherFee = R"(package prepared;
  interface Fee {
    default String first() { return "wrong"; }
    default String label() { return "second label"; }
    int of(int amount);
  })";

// Has an image that was built from a run of every part of the program.
class Prepared {
 public:
  Prepared(const Jdk& jdk, std::string way) : rig_(jdk), way_(std::move(way)) {
    compile(rig_.folder(), "second", {{"Account.java", kOtherAccount}, {"Fee.java", kOtherFee}});
    std::filesystem::create_directory(rig_.folder() / "none");
    output_of(rig_.zjava(command({"Lambdas.identities", "Lambdas.withOwnTypes", "Lambdas.withInitializer",
                                  "Lambdas.inThreads", "Lambdas.countClasses", "Members.ofAccount", "Members.inOrder",
                                  "Statics.useAll", "Statics.compileCaller"})));
    output_of(rig_.control({"stop", "--all"}));
  }

  // Returns the output, which is the same as java's.
  [[nodiscard]] std::string compare(const Arguments& parts, const std::string& replacements = "none") const {
    const Result result = rig_.compare(command(parts, replacements));
    CHECK(result.err.empty());
    return result.out;
  }

  [[nodiscard]] std::string java(const std::string& part) const { return output_of(rig_.java(command({part}))); }
  [[nodiscard]] std::string zjava(const std::string& part) const { return output_of(rig_.zjava(command({part}))); }

 private:
  [[nodiscard]] Command command(const Arguments& parts, const std::string& replacements = "none") const {
    return {.argv = Arguments{"-jar", fixture_jar("prepared"), way_, rig_.folder() / replacements} + parts};
  }

  ZjavaRig rig_;
  std::string way_;
};

}  // namespace

TEST_CASE("an app gets the template's class for a lambda, and cannot tell", "[arm]") {
  const Jdk jdk = EACH_JDK();
  const Prepared program(jdk, GENERATE("path", "loader"));
  CHECK_THAT(program.java("Lambdas.countClasses"), contains("[generated, 1, true]"));
  CHECK_THAT(program.zjava("Lambdas.countClasses"), contains("[generated, 0, true]"));

  CHECK_THAT(
      program.compare({"Lambdas.withOwnTypes", "Lambdas.identities", "Lambdas.withInitializer", "Lambdas.inThreads"}),
      contains("[[first owner, 5, first label]]") && contains("[true, false, 15, 8, [], 7]") && contains("\n[1]\n"));
  CHECK_THAT(program.compare({"Lambdas.withOwnTypes"}, "second"), contains("[[second owner, 5, second label]]"));
}

TEST_CASE("resolved references keep the order of initialization, and follow a class that is replaced", "[arm]") {
  const Jdk jdk = EACH_JDK();
  const Prepared program(jdk, GENERATE("path", "loader"));
  CHECK_THAT(program.compare({"Members.inOrder", "Members.ofAccount"}),
             contains("[initializing, prepared.Members.inOrder(") && contains("Could not initialize class") &&
                 contains("[15]\n[42]\n[true]\n[first owner]\n[first kind]\n[first currency]\n"));
  CHECK_THAT(program.compare({"Members.ofAccount"}, "second"),
             contains("[second bank]") && contains("IllegalAccessError: Update to non-static final field") &&
                 contains("IncompatibleClassChangeError") && contains("[second owner]\n[second kind]\n") &&
                 contains("NoSuchMethodError"));
}

TEST_CASE("a call on null shows that the template has resolved it") {
  if (sizeof(void*) < 8) return skip("a 32-bit JVM's template resolves no references");
  const Prepared program(EACH_JDK(), "loader");
  const std::string failure = "[Cannot invoke ";
  CHECK_THAT(program.java("Members.ofNull"), contains("asked for prepared.Account\n" + failure));
  CHECK_THAT(program.zjava("Members.ofNull"), contains("asked for prepared.Members\n" + failure));
}

TEST_CASE("the template runs only those initializers that are pure and cannot fail", "[arm]") {
  if (sizeof(void*) < 8) return skip("a 32-bit JVM's template runs no initializers");
  const Jdk jdk = EACH_JDK();
  const Prepared program(jdk, GENERATE("path", "loader"));
  CHECK_THAT(program.zjava("Statics.listInitialized"), contains("[initialized, [Planet, Table, Singleton]]"));
  CHECK_THAT(program.compare({"Statics.useAll"}), contains("[table, true, 0.4, 1]") &&
                                                      contains("[Reading, set late]") && contains("[Pong, [[null]]]") &&
                                                      contains("[WrongElement, java.lang.ArrayStoreException"));
  CHECK_THAT(program.compare({"Statics.compileCaller"}), contains("[20000000, 6]"));
}

}  // namespace zygote::testing
