// Many children of one template.

#include <list>

#include "base/text.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("32 children read a jar that the template opened, all at once") {
  const TempDir folder;
  const Daemon daemon(EACH_JDK(), with_fixtures({"--preload", folder.write("preload", "JarReader\n")}));
  std::list<Process> clients;
  while (clients.size() < 32) clients.emplace_back(daemon.spawn("JarReader"));
  for (Process& client : clients) client.read_until("ready\n");
  for (Process& client : clients) client.close_input();
  for (Process& client : clients) CHECK(client.wait() == Result{"ready\n0 wrong\n", "", 0});
}

TEST_CASE("1,000 spawns give 1,000 right results from one template") {
  const Daemon daemon(default_jdk(), with_fixtures());
  constexpr int kSpawns = 1000;
  constexpr int kAtOnce = 4;
  for (int first = 0; first < kSpawns; first += kAtOnce) {
    std::list<Process> clients;
    for (int number = first; number < first + kAtOnce; ++number) {
      clients.emplace_back(daemon.spawn("Probe", {number % 2 == 0 ? "echo" : "exit", concat(number)}));
    }
    for (int number = first; Process & client : clients) {
      const Result result = client.wait();
      REQUIRE(result.out == (number % 2 == 0 ? concat('[', number, "]\n") : "hook\n"));
      REQUIRE(result.exit_code() == (number % 2 == 0 ? 0 : number % 256));
      ++number;
    }
  }
  const StatusReply status = daemon.status();
  CHECK(status.hits == kSpawns);
  CHECK(status.template_boots == 1);
  CHECK(status.apps == 0);
}

}  // namespace
}  // namespace zygote::testing
