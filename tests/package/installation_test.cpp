// What `cmake --install` gives, tried after the tree has been moved.

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

class Installation {
 public:
  Installation() {
    output_of({.argv = {"cmake", "--install", installed_file(""), "--prefix", folder_ / "first"}});
    std::filesystem::rename(folder_ / "first", prefix_);
  }

  std::string operator/(std::string_view name) const { return concat(prefix_, '/', name); }

  // Builds a CMake project of the repository against the installation, and returns its build folder.
  [[nodiscard]] std::string build(std::string_view project) const {
    std::string tree = folder_ / project;
    output_of({.argv = {"cmake", "-S", source_file(project), "-B", tree, "-GNinja", "-DCMAKE_PREFIX_PATH=" + prefix_}});
    output_of({.argv = {"cmake", "--build", tree}});
    return tree;
  }

 private:
  TempDir folder_;
  std::string prefix_ = folder_ / "moved here";
};

const Installation& installation() {
  static const Installation once;
  return once;
}

std::string bash_completions(const std::string& line) {
  const char* script = R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                          _zygote "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}")";
  return output_of(
      {.argv = Arguments{"/bin/bash", "-c", script, installation() / "share/bash-completion/completions/zygotectl"} +
               split(line, ' '),
       .env = {{"PATH", installation() / "bin:/usr/bin:/bin"}}});
}

}  // namespace

TEST_CASE("the installed zjava and zjavac fork from the installed files") {
  const TempDir folder;
  const auto installed = [&](const std::string& name, const Arguments& arguments) {
    return run({.argv = Arguments{installation() / "bin/" + name} + arguments,
                .env = {{"ZYGOTE_DIR", folder.path()}, {"ZYGOTE_REQUIRE_FORK", "1"}},
                .cwd = folder.path()});
  };
  folder.write("Maps.java", R"(class Maps {
    public static void main(String[] args) throws Exception {
      System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/maps")));
    }
  })");
  CHECK(installed("zjavac", {"Maps.java"}) == Result{});
  CHECK_THAT(installed("zjava", {"Maps"}).out, contains(installation() / "lib/zygote/zygote-template"));
  CHECK(installed("zygotectl", {"stop", "--all"}).ok());
}

TEST_CASE("every private file that the build makes is installed") {
  const std::string built = installed_file("lib/zygote");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(built)) {
    const std::string name = entry.path().lexically_relative(built);
    CAPTURE(name);
    CHECK(std::filesystem::exists(installation() / concat("lib/zygote/", name)));
  }
}

TEST_CASE("the links, units and default configuration are installed") {
  for (const char* file : {"bin/app_process", "bin/app_process64", "lib/systemd/system/zygote.socket",
                           "lib/systemd/user/zygote.service", "share/zygote/zygote.json", "share/zygote/zygote.rc"}) {
    CAPTURE(file);
    CHECK(std::filesystem::exists(installation() / file));
  }
}

TEST_CASE("an outside project links the client library and spawns") {
  const std::string tree = installation().build("tests/package/consumer");
  const Daemon daemon(default_jdk(), {"-cp", fixture_jar("bench")});
  CHECK(output_of({.argv = {tree + "/spawn", daemon.socket(), "Hello"}}) == "Hello, world\nstatus 0\n");
}

TEST_CASE("an outside project builds natives with the installed generator") {
  const std::string tree = installation().build("docs/examples/natives");
  CHECK_THAT(output_of({.argv = {default_jdk().java(), "-Djava.library.path=" + tree, "-cp", tree + "/thermostat.jar",
                                 "com.example.Thermostat"}}),
             contains("100 C is 212.0 F"));
}

TEST_CASE("each command has help with examples, a version, and a man page with every option") {
  const std::string name = GENERATE("zygoted", "zygotectl", "zygote-init");
  const std::string command = installation() / "bin/" + name;
  const std::string help = output_of({.argv = {command, "--help"}});
  CHECK_THAT(help, contains("Examples:"));
  CHECK(output_of({.argv = {command, "--version"}}).starts_with(name + " 0."));

  std::string page = output_of({.argv = {"gzip", "-dc", installation() / concat("share/man/man1/", name, ".1.gz")}});
  std::erase(page, '\\');
  CHECK_THAT(page, contains("\n.B --version\n"));
  for (const std::string& line : split(help, '\n')) {
    if (line.starts_with("  --")) CHECK_THAT(page, contains("\n.B " + line.substr(2, line.find(' ', 2) - 2)));
  }
}

TEST_CASE("app_process has help with examples, and a version") {
  CHECK_THAT(output_of({.argv = {installation() / "bin/app_process", "--help"}}), contains("Examples:"));
  CHECK(output_of({.argv = {installation() / "bin/app_process", "--version"}}).starts_with("app_process 0."));
}

TEST_CASE("bash completes subcommands and their options") {
  CHECK(bash_completions("zygotectl sp") == "spawn\n");
  CHECK(bash_completions("zygotectl --socket s spawn --det") == "--detach\n");
  CHECK(bash_completions("zygotectl --socket sp") == "\n");
  CHECK(bash_completions("zygotectl env --shell f") == "fish\n");
  CHECK(bash_completions("zygotectl explain -- zygote-in") == "zygote-init\n");
  CHECK(bash_completions("zygotectl service w") == "wait\n");
  CHECK(bash_completions("zygoted --java-h") == "--java-home\n");
}

}  // namespace zygote::testing
