// The commands that the README and the guides show do what they say.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

struct Transcript {
  std::string commands;
  std::string output;
};

Transcript console_blocks(const std::string& page) {
  Transcript transcript;
  bool is_inside = false;
  for (const std::string& line : split(page, '\n')) {
    if (line.starts_with("```")) {
      is_inside = line == "```console";
    } else if (is_inside && line.starts_with("$ ")) {
      // A page leaves out tables, whose figures vary.
      const bool prints_table = line == "$ zygotectl status" || line == "$ zygotectl stats";
      transcript.commands += concat(line.substr(2), prints_table ? " | grep -q HITS" : "", '\n');
    } else if (is_inside) {
      transcript.output += line + '\n';
    }
  }
  return transcript;
}

TEST_CASE("a page's console sessions give the output that it shows") {
  const std::string page = GENERATE("README.md", "docs/guides/checkpoints.md", "docs/guides/tools.md",
                                    "docs/guides/services.md", "docs/guides/isolated-runs.md");
  CAPTURE(page);
  const Transcript shown = console_blocks(read_file(source_file(page)));
  REQUIRE_FALSE(shown.output.empty());

  const TempDir folder;
  std::filesystem::create_directory_symlink(source_file("docs"), folder / "docs");
  const std::string tidy_up =
      "trap 'ZYGOTE_SOCKET= zygotectl stop --all; jobs -pr | xargs -r kill || true; wait' EXIT\n";
  const Result result =
      run({.argv = {"bash", "-e", "-c", tidy_up + shown.commands},
           .env = {{"PATH", concat(installed_file("bin"), ':', default_jdk().home, "/bin:/usr/bin:/bin")},
                   {"JAVA_HOME", std::nullopt},
                   {"ZYGOTE_SOCKET", std::nullopt},
                   {"ZYGOTE_DIR", folder / "zygote"},
                   {"XDG_CONFIG_HOME", folder.path()}},
           .cwd = folder.path()});
  CAPTURE(result.err);
  CHECK(result.ok());
  CHECK(result.out == shown.output);
}

}  // namespace
}  // namespace zygote::testing
