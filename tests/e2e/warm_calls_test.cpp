// Which calls a warm template serves, and which warm-ups are refused before they run in a template.

#include <netinet/in.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// A daemon whose warm-up is Keeper, in a folder with two inputs.
class KeeperRig {
 public:
  KeeperRig() {
    for (const char* name : {"a.txt", "b.txt", "elsewhere/a.txt"}) folder.write(name, name);
  }

  [[nodiscard]] static Arguments warming_up(const std::string& arguments, const Arguments& more = {}) {
    return with_fixtures(Arguments{"--warm-up", "Keeper " + arguments, "--warm-up-rounds", "3"} + more);
  }

  void start(const Jdk& jdk, const Arguments& arguments) {
    daemon.emplace(jdk, arguments, Command{.cwd = folder.path()});
  }

  [[nodiscard]] std::string call(const Arguments& arguments, Command setting = {}) const {
    setting.argv = daemon.value().spawn("Keeper", arguments).argv;
    setting.cwd = folder / setting.cwd;
    return output_of(setting);
  }

  TempDir folder;
  std::optional<Daemon> daemon;
};

TEST_CASE("a call is warm with other input files and in other folders, but not with other options") {
  KeeperRig rig;
  rig.start(EACH_JDK(), KeeperRig::warming_up("nothing -q a.txt"));
  CHECK_THAT(rig.daemon->log(), contains("depends on the arguments: nothing -q INPUT.txt..."));
  CHECK(rig.call({"nothing", "-q", "b.txt", "a.txt"}) == "kept: \n.\n.\nwarm\n");
  CHECK(rig.call({"nothing", "-q", "a.txt"}, {.env = {{"COLOUR", "red"}}, .cwd = "elsewhere"}) == "kept: \n.\nwarm\n");
  CHECK(rig.call({"nothing", "b.txt"}) == "kept: \nb.txt\nexact\n");
}

TEST_CASE("a configuration can say that a warmed program takes any arguments") {
  KeeperRig rig;
  rig.start(default_jdk(), KeeperRig::warming_up("nothing a.txt", {"--warm-up-trust", "any_arguments"}));
  CHECK(rig.call({"nothing", "-q", "b.txt"}) == "kept: \n.\nwarm\n");
}

TEST_CASE("a call with another value of a variable that the warm-up read gets the exact template") {
  KeeperRig rig;
  const std::string config = rig.folder.write("zygote.json", R"({"warm_up_environment": ["COLOUR=red"]})");
  rig.start(EACH_JDK(), KeeperRig::warming_up("variable", {"--config", config}));
  CHECK(rig.call({"variable"}, {.env = {{"COLOUR", "red"}, {"SIZE", "9"}}}) == "kept: red\nwarm\n");
  CHECK(rig.call({"variable"}, {.env = {{"COLOUR", "blue"}}}) == "kept: blue\nexact\n");
  CHECK(rig.call({"variable"}) == "kept: null\nexact\n");
}

TEST_CASE("if the warm-up read all variables, any other variable counts") {
  KeeperRig rig;
  const std::string way = GENERATE("variables", "builder");
  rig.start(EACH_JDK(), KeeperRig::warming_up(way));
  CHECK_THAT(rig.daemon->log(), contains("depends on all variables"));
  CHECK(rig.call({way}, {.env = {{"COLOUR", "blue"}}}) == "kept: blue\nexact\n");
}

TEST_CASE("a request with another value of a property that the warm-up read gets the exact template") {
  KeeperRig rig;
  rig.start(default_jdk(), KeeperRig::warming_up("property"));
  const auto output_with = [&rig](const std::string& property) {
    const UniqueFd output = memory_file("output");
    Connection caller = rig.daemon->connect();
    caller.send(SpawnRequest{.program = {.target = "Keeper", .arguments = {"property"}, .properties = {property}},
                             .descriptors = {1}},
                std::array{output.get()});
    caller.expect<StartedReply>();
    caller.expect<ExitedReply>();
    return read_from_start(output.get());
  };
  CHECK(output_with("size=9") == "kept: none\n");
  CHECK_THAT(rig.daemon->log(), !contains("booting an exact template"));
  CHECK(output_with("colour=blue") == "kept: blue\n");
}

TEST_CASE("if the warm-up used its working directory, a call from another gets the exact template") {
  const Jdk jdk = EACH_JDK();
  const std::string use = GENERATE("directory", "absolute-file", "absolute-path", "relative-file");
  KeeperRig rig;
  rig.folder.write("elsewhere/settings", "");
  rig.start(jdk, KeeperRig::warming_up(use));
  CHECK(rig.call({use}).ends_with("\nwarm\n"));
  CHECK(rig.call({use}, {.cwd = "elsewhere"}) ==
        concat("kept: ", use == "relative-file" ? "true" : rig.folder / "elsewhere", "\nexact\n"));
}

TEST_CASE("a file that is kept from the first round counts, even if it lies in an input folder") {
  KeeperRig rig;
  rig.folder.write("elsewhere/settings", "");
  rig.start(default_jdk(), KeeperRig::warming_up("relative-file ."));
  CHECK(rig.call({"relative-file", "."}, {.cwd = "elsewhere"}) == "kept: true\n2\nexact\n");
}

TEST_CASE("a file that the warm-up looked for in vain is seen once it exists") {
  KeeperRig rig;
  const std::string file = rig.folder / "settings";
  rig.start(default_jdk(), KeeperRig::warming_up(file));
  CHECK(rig.call({file}) == "kept: false\nwarm\n");
  rig.folder.write("settings", "");
  CHECK(rig.call({file}).starts_with("kept: true\n"));
}

TEST_CASE("a warm-up with a side effect is refused before it has one") {
  const UniqueFd server(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(::bind(server.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(::listen(server.get(), 1) == 0);
  ::getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);
  const Jdk jdk = EACH_JDK();
  KeeperRig rig;
  const std::string change = "tried to change " + rig.folder / "a.txt";
  const std::map<std::string, std::string> reasons{{"write", change},
                                                   {"delete", change},
                                                   {"rename", change},
                                                   {"input", "tried to read standard input"},
                                                   {"connect", "tried to make a connection"},
                                                   {"subprocess", "tried to start a subprocess"}};
  for (const auto& [action, reason] : reasons) {
    const Arguments arguments = KeeperRig::warming_up(action, {"--", concat("-Dport=", ntohs(address.sin_port))});
    CHECK_THROWS_WITH(rig.start(jdk, arguments), contains(reason));
    CHECK(read_file(rig.folder / "a.txt") == "a.txt");
  }
  CHECK(::accept(server.get(), nullptr, nullptr) < 0);
}

TEST_CASE("a warm-up may use temporary files, and leaves only those of its first round") {
  KeeperRig rig;
  const std::string temporary = rig.folder.make_folder("tmp");
  rig.start(EACH_JDK(), KeeperRig::warming_up("temporary-file", {"--", "-Djava.io.tmpdir=" + temporary}));
  CHECK(rig.call({"temporary-file"}) == "kept: \nwarm\n");
  CHECK(folder_entries(temporary).size() == 1);
}

TEST_CASE("a warm app repeats the warning that only the first round gave") {
  KeeperRig rig;
  rig.start(default_jdk(), KeeperRig::warming_up("warning"));
  CHECK(run(rig.daemon->spawn("Keeper", {"warning"})) ==
        Result{.out = "kept: \nwarm\n", .err = "WARNING: only once\n\n"});
}

TEST_CASE("a time that varies from run to run is tolerated, and one that the template keeps is not") {
  KeeperRig rig;
  CHECK_THROWS_WITH(rig.start(default_jdk(), KeeperRig::warming_up("kept-time")),
                    contains("changes the program's result"));
  rig.start(default_jdk(), KeeperRig::warming_up("time"));
  CHECK(rig.call({"time"}).ends_with("\nwarm\n"));
}

}  // namespace
}  // namespace zygote::testing
