// What requests get while the files under a template change.

#include <filesystem>
#include <list>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/javac.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// Services in one jar, of which only Shop needs the class Stock in another.
class Services {
 public:
  Services() {
    const std::string classes =
        compile(folder, "services",
                {{"Stock.java", stock_source("old")},
                 {"Clock.java", printing_class("Clock", R"("tick " + System.getProperty("setup"))")},
                 {"Shop.java", R"(class Shop {
           static final String STOCK = Stock.word();
           public static void main(String[] args) { System.out.println(STOCK); }
         })"},
                 {"Setup.java", R"(class Setup { static { System.setProperty("setup", "done"); } })"},
                 {"Gate.java", R"(class Gate {
           public static void main(String[] args) throws Exception {
             if (System.getProperty("java.io.tmpdir").contains("zygote-")) return;  // in the trial
             while (new java.io.File(args[0]).exists()) Thread.sleep(10);
           }
         })"},
                 {"Restless.java", R"(class Restless {
           static {
             if (!new java.io.File(System.getProperty("jar")).setLastModified(1000)) throw new IllegalStateException();
           }
         })"}});
    std::filesystem::remove(classes + "/Stock.class");
    pack(classes, folder / "services.jar");
    install_stock("old");
  }

  void install_stock(const std::string& word) const {
    replace_file(stock,
                 read_file(pack(compile(folder, word, {{"Stock.java", stock_source(word)}}), folder / word + ".jar")));
  }

  [[nodiscard]] Arguments preloading(const std::string& list) const {
    return {"-cp", concat(folder / "services.jar", ':', stock), "--preload", folder.write("list", list)};
  }

  TempDir folder;
  std::string stock = folder / "stock.jar";

 private:
  static std::string stock_source(const std::string& word) {
    return concat("class Stock { static String word() { return \"", word, "\"; } }");
  }
};

TEST_CASE("a template that is stale as soon as it has booted still serves those who waited for it") {
  const Services services;
  const Daemon daemon(default_jdk(), services.preloading("Restless") + Arguments{"--", "-Djar=" + services.stock});
  CHECK(output_of(daemon.spawn("Shop")) == "old\n");
  CHECK(daemon.status().template_boots == 2);

  // Each later request drops the template, which must not cost an earlier one its fork.
  std::list<Connection> callers;
  const auto call = [&] { callers.emplace_back(daemon.connect()).send(SpawnRequest{.program = {.target = "Shop"}}); };
  call();
  for (uint64_t boots = 3; boots < 6; ++boots) {
    REQUIRE(wait_until([&] { return daemon.status().template_boots == boots; }));
    call();
    callers.front().expect<StartedReply>();
    CHECK(daemon.status().template_boots <= boots + 1);
    CHECK(callers.front().expect<ExitedReply>().status == 0);
    callers.pop_front();
  }
}

TEST_CASE("a request that comes during a boot sees a change that the boot missed") {
  const Services services;
  const std::string gate = services.folder / "gate";
  const Daemon daemon(default_jdk(), services.preloading("Shop") + Arguments{"--warm-up", "Gate " + gate});
  services.folder.write("gate", "");
  services.install_stock("newer");
  CHECK_THROWS_AS(daemon.connect().call<OkReply>(ProbeRequest{}), DaemonError);
  const auto has_read_jar = [&] { return daemon.log().rfind("warming up: round") > daemon.log().rfind("has changed"); };
  REQUIRE(wait_until(has_read_jar));

  services.install_stock("newest");
  Connection caller = daemon.connect();
  const UniqueFd output = memory_file("output");
  caller.send(SpawnRequest{.program = {.target = "Shop"}, .descriptors = {1}}, std::array{output.get()});
  std::filesystem::remove(gate);
  caller.expect<StartedReply>();
  caller.expect<ExitedReply>();
  CHECK(read_from_start(output.get()) == "newest\n");
}

TEST_CASE("a long rebuild holds up no request, and none gets old code or misses the preload") {
  const Services services;
  const std::string gate = services.folder / "gate";
  Daemon daemon(default_jdk(), services.preloading("Setup\nShop") + Arguments{"--warm-up", "Gate " + gate});
  services.folder.write("gate", "");
  services.install_stock("newer");
  CHECK(output_of(daemon.spawn("Clock")) == "tick done\n");
  CHECK(output_of(daemon.spawn("Shop")) == "newer\n");
  services.install_stock("newest");
  CHECK(output_of(daemon.spawn("Shop")) == "newest\n");
  CHECK(daemon.status().state == "booting");

  std::filesystem::remove(gate);
  daemon.wait_until_ready();
  CHECK(output_of(daemon.spawn("Shop")) == "newest\n");
  daemon.wait_until_ready();
  CHECK(wait_until([&] { return with_children(daemon.pid()).size() == 2 + kDefaultSpares; }));
}

TEST_CASE("a truncated jar fails only the requests that need it") {
  const Services services;
  const Jdk jdk = default_jdk();
  const bool fails_warm_up = GENERATE(true, false);
  Daemon daemon(jdk, fails_warm_up
                         ? services.preloading("Setup") + Arguments{"--warm-up", "Shop", "--warm-up-rounds", "2"}
                         : services.preloading("Shop\nSetup"));
  std::filesystem::resize_file(services.stock, 100);
  CHECK(output_of(daemon.spawn("Clock")) == "tick done\n");
  const Result shop = run(daemon.spawn("Shop"));
  CHECK(shop.exit_code() == 1);
  CHECK_THAT(shop.err, contains("NoClassDefFoundError"));
  CHECK(wait_until([&] { return daemon.status().last_error.find("Stock") != std::string::npos; }));

  services.install_stock("mended");
  CHECK(output_of(daemon.spawn("Shop")) == "mended\n");
  daemon.wait_until_ready();
  CHECK(daemon.status().last_error.empty());
}

TEST_CASE("no stand-in serves without a preloaded class that refuses to initialize") {
  const Services services;
  const Daemon daemon(default_jdk(), services.preloading("Restless") + Arguments{"--", "-Djar=" + services.stock});
  std::filesystem::remove(services.stock);
  const Result result = run(daemon.spawn("Clock"));
  CHECK(result.exit_code() == 125);
  CHECK_THAT(result.err, contains("the initializer of Restless failed"));
}

}  // namespace
}  // namespace zygote::testing
