// The template parses the jars of a program's own class loaders. The case checks that the app has used those
// directories, and that the result is java's.

#include <linux/capability.h>
#include <sys/prctl.h>

#include "base/text.h"
#include "tests/differential/zjava_rig.h"
#include "tests/support/javac.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kAllKept =
    "kept: [plugin.jar, plain.jar, odd.jar, overwritten.jar, replaced.jar, deleted.jar, unreadable.jar]\n";

// Root may read any file while it has these capabilities. For other users the calls fail.
void obey_permissions() {
  for (const int capability : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH}) ::prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
}

// Has an image for JarOpener.java, whose loader has been recorded.
class Opener {
 public:
  explicit Opener(const Jdk& jdk)
      : rig_(jdk),
        plugin_(pack(compile(rig_.folder(), "plugin", {{"Plugin.java", "class Plugin {}"}}),
                     rig_.folder() / "plugin.jar")) {
    under_java("create");
    under_zjava("load");
    output_of(rig_.control({"stop", "--all"}));
  }

  std::string under_java(const char* action) const { return output_of(rig_.java(command(action))); }
  std::string under_zjava(const char* action) const { return output_of(rig_.zjava(command(action))); }

 private:
  [[nodiscard]] Command command(const char* action) const {
    return {.argv = {"-Xmx32m", "--add-opens=java.base/java.util.zip=ALL-UNNAMED", "-cp", fixture_jar("jar_opener"),
                     "JarOpener", action, plugin_, rig_.folder().path()},
            .before_exec = obey_permissions};
  }

  ZjavaRig rig_;
  std::string plugin_;
};

// Returns what java has printed, as zjava should print it.
std::string with_all_kept(const std::string& output) {
  return concat(output.substr(0, output.rfind("kept: []\n")), kAllKept);
}

}  // namespace

TEST_CASE("an app gets the template's directories of its loader's jars, unless they have changed", "[arm]") {
  const Opener opener(EACH_JDK());
  CHECK(opener.under_zjava("load") == concat("class Plugin 6\n", kAllKept));
  const std::string contents = opener.under_java("read");
  CHECK_THAT(contents, contains("META-INF/versions/11/old") && contains("[pos:\t4]"));
  CHECK(opener.under_zjava("read") == with_all_kept(contents));

  // The directories give way before the heap runs out.
  CHECK(opener.under_zjava("fill") == with_all_kept(opener.under_java("fill")));

  const std::string changes = opener.under_zjava("change");
  CHECK_THAT(changes, contains("] new\n") && contains("old] false\n") && contains("END header not found") &&
                          contains("Permission denied"));

  // The image still fits, because only jars that had no class have changed.
  opener.under_java("create");
  CHECK(opener.under_zjava("load") == "class Plugin 6\nkept: [plugin.jar]\n");
  CHECK(changes == with_all_kept(opener.under_java("change")));
}

}  // namespace zygote::testing
