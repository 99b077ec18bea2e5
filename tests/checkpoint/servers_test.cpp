#include "tests/support/servers.h"

#include <future>

#include "base/text.h"
#include "tests/checkpoint/rig.h"

namespace zygote::testing {
namespace {

void check_under_traffic(const OwnAddress& address) {
  constexpr int kRequests = 50;
  REQUIRE(wait_until([&] { return address.get("/first") == "served /first"; }));
  const auto count_right_answers = [&address] {
    int count = 0;
    for (int page = 0; page < kRequests; ++page)
      count += address.get(concat('/', page)) == concat("served /", page) ? 1 : 0;
    return count;
  };
  std::future<int> other_client = std::async(std::launch::async, count_right_answers);
  CHECK(count_right_answers() == kRequests);
  CHECK(other_client.get() == kRequests);
}

TEST_CASE("real servers need no hooks, and serve before a checkpoint and after each restore") {
  const Server server = GENERATE(from_range(workload_servers()));
  if (!server.is_installed()) return skip(server.name + " is not installed");
  const TempDir build;
  const OwnAddress address;
  const Arguments arguments = server.build(build, address);
  for (const Jdk& jdk : jdks_under_test()) {
    INFO(server.name << " on " << jdk);
    const CheckpointRig rig(jdk);
    Process first(rig.start(arguments));
    check_under_traffic(address);
    REQUIRE(wait_until([&] { return !has_tcp_connection(first.pid()); }));
    {
      const UniqueFd client = address.connect();
      REQUIRE(wait_until([&] { return has_tcp_connection(first.pid()); }));
      CHECK_THAT(run(request_for_checkpoint(first)).err, contains("a connection to 127."));
    }
    check_under_traffic(address);
    REQUIRE(wait_until([&] { return !has_tcp_connection(first.pid()); }));
    REQUIRE(run(request_for_checkpoint(first)) == Result{});

    for (int restore = 0; restore < 2; ++restore) {
      const Process restored(rig.restore());
      check_under_traffic(address);
    }
  }
}

}  // namespace
}  // namespace zygote::testing
