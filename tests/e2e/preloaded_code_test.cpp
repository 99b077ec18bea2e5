// The program's code that a preload or warm-up leaves in the template: its hooks, threads and connections.

#include "base/files.h"
#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/test.h"
#include "tests/support/tools.h"

namespace zygote::testing {
namespace {

TEST_CASE("a hook that ends its app runs once, and one that hangs runs out of time") {
  const TempDir folder;
  const Daemon daemon(EACH_JDK(), with_fixtures({"--preload", folder.write("preload", "ForkHook\n")}));
  const auto ending = [&daemon](const std::string& end, const Arguments& options = {}) {
    Command command = daemon.spawn("ForkHook", {}, options);
    command.env["END"] = end;
    return run(command);
  };
  for (const auto& [end, status] : {std::pair{"exit", 3}, {"halt", 4}}) {
    const Result result = ending(end);
    INFO(result);
    CHECK(result.out == "hook\n");
    CHECK(result.exit_code() == status);
  }
  ending("never", {"--timeout", "200ms", "--report", folder / "end.json"});
  CHECK_THAT(read_file(folder / "end.json"), contains(R"("outcome":"timeout")"));
}

TEST_CASE("an app has its own variables even if the JIT has compiled all that repairs them") {
  const TempDir folder;
  const Daemon daemon(EACH_JDK(), with_fixtures({"--preload", folder.write("preload", "ForkHook\n"), "--", "-Xbatch"}));
  Command command = daemon.spawn("ForkHook");
  command.env["END"] = "exit";
  CHECK(run(command).exit_code() == 3);
}

// Before Java 6, a finally block was a subroutine. Its instruction `ret` needs the method's profiling data.
TEST_CASE("a preloaded thread that waits in a hot method of an old class file can go on") {
  const Jdk jdk = EACH_JDK();
  const Tool ecj = installed_tool("ecj");
  const TempDir folder;
  const std::string too_long_to_compile = join(Arguments(1000, "turns++;"), "");
  const std::string source = folder.write("Old.java", R"(public class Old extends Thread {
    static final Old WAITER = new Old();
    static { WAITER.setDaemon(true); WAITER.start(); }
    boolean mayGoOn;
    int turns;
    public synchronized void run() {
      try {
        while (turns < 1000000) turns++;
        )" + too_long_to_compile + R"(
        while (!mayGoOn) wait();
      } catch (InterruptedException e) {
      } finally {
        System.out.print("finally ");
      }
    }
    public static void main(String[] arguments) throws Exception {
      synchronized (WAITER) { WAITER.mayGoOn = true; WAITER.notify(); }
      WAITER.join();
      System.out.print("ended");
    } })");
  const std::string classes = folder.make_folder("classes");
  output_of(
      {.argv = {default_jdk().java(), "-cp", ecj.class_path, ecj.command.front(), "-1.4", "-d", classes, source}});
  const Daemon daemon(jdk, {"-cp", classes, "--preload", folder.write("preload", "Old")});
  CHECK(output_of(daemon.spawn("Old")) == "finally ended");
}

TEST_CASE("a preloaded timer fires in no spare, and sees only its app's properties") {
  const TempDir folder;
  const std::string marks = folder.make_folder("marks");
  const Daemon daemon(EACH_JDK(),
                      with_fixtures({"--preload", folder.write("preload", "Ticker\n"), "--", "-Dpath=" + marks}));
  for (const pid_t spare : daemon.await_stopped_spares()) {
    CHECK_FALSE(try_read_file(concat(marks, '/', spare)));
  }
  for (const std::string name : {"first", "second", "third", "fourth"}) {
    CHECK(run(daemon.spawn("Ticker", {name})) == Result{.out = concat("[Ticker ", name, "]\n")});
  }
  // A request that changes the process gets a fresh fork.
  CHECK(run(daemon.spawn("Ticker", {"fresh"}, {"--nice", "19"})) == Result{.out = "[Ticker fresh]\n"});
}

TEST_CASE("a warm-up may call a library of the configuration") {
  const TempDir folder;
  const std::string config =
      folder.write("zygote.json", concat(R"({"native_libraries": [")", fixture_file("libvendor.so"), "\"]}"));
  const Daemon daemon(EACH_JDK(), with_fixtures({"--config", config, "--warm-up", "Vendor", "--warm-up-rounds", "2"}));
  CHECK(output_of(daemon.spawn("Vendor")) == "42\n");
}

TEST_CASE("a warm-up may use the JDK's clients that keep connections and threads") {
  const Jdk jdk = EACH_JDK();
  Process servers(
      {.argv = Arguments{jdk.java(), "-Djava.rmi.server.hostname=127.0.0.1"} + with_fixtures({"Clients$Servers"})});
  const std::string ports = servers.read_line();
  const Daemon daemon(
      jdk, with_fixtures({"--warm-up", "Clients " + ports, "--warm-up-trust", "full", "--warm-up-rounds", "3"}));
  for (int child = 0; child < 2; ++child) {
    CHECK(run(daemon.spawn("Clients", split(ports, ' '))) ==
          Result{.out = "HttpURLConnection 400000 0\nHttpClient 200\nRMI 0\n"});
  }
}

}  // namespace
}  // namespace zygote::testing
