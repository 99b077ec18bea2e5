// init's property socket, and its clients.

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "protocol/frame.h"
#include "tests/init/running_init.h"
#include "tests/init/zygote_setup.h"
#include "tests/support/lingering_socket.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;

// The kernel records the effective uid at connect().
void as_stranger(const std::function<void()>& action) {
  struct Disguise {
    Disguise() { REQUIRE(::seteuid(kStranger.uid) == 0); }
    ~Disguise() { CHECK(::seteuid(0) == 0); }
  } const disguise;
  action();
}

TEST_CASE("clients get, set, list and await properties, whatever other clients do") {
  RunningInit init;
  init.boot("on property:ask=*\n exec true\n setprop answer ${ask}\n");
  const UniqueFd stalled = try_connect_unix(init.socket("property_service"));
  write_all(stalled.get(), "get");
  const UniqueFd flooding = try_connect_unix(init.socket("property_service"));
  write_all(flooding.get(), std::string(property_wire::kMaxRequestBytes + 1, 'x'));
  CHECK_THAT(read_to_end(flooding.get()), contains("limited to 8192 bytes"));

  const PropertyClient properties = init.properties();
  CHECK(properties.get("answer").empty());
  CHECK_FALSE(properties.wait("answer", "*", 1ms));
  properties.set("ask", "a\nb \xff");
  CHECK(properties.wait("answer", "*", wait_timeout()));
  CHECK(properties.wait("answer", "a\nb \xff", 0ms));
  CHECK(properties.list().at("ask") == "a\nb \xff");
  CHECK_THROWS_WITH(properties.set("bad name", "x"), contains("not a valid name"));
}

TEST_CASE("another user reads any property, sets only what is granted, and cannot crowd init out") {
  if (::geteuid() != 0) return skip("needs root, to become another user");
  RunningInit init;
  init.boot("service a sleep 1000\nservice b sleep 1000\n", {"--grant", "61001:app.*", "--grant", "61001:ctl.*:a"});
  const PropertyClient properties = init.properties();
  std::vector<UniqueFd> crowd;
  as_stranger([&] {
    CHECK(properties.get("test.booted") == "1");
    properties.set("app.colour", "red");
    properties.set("ctl.start", "a");
    CHECK_THROWS_WITH(properties.set("ctl.start", "b"), "uid 61001 may not set ctl.start:b");
    CHECK_THROWS_WITH(properties.set("sys.powerctl", "reboot"), contains("may not set"));
    while (crowd.size() < 200) crowd.push_back(try_connect_unix(init.socket("property_service")));
    CHECK_THROWS_WITH(properties.get("app.colour"), contains("too many connections"));
  });
  CHECK(properties.get("app.colour") == "red");
  CHECK(properties.get("init.svc.a") == "running");
  CHECK(properties.get("init.svc.b").empty());
}

TEST_CASE("a socket that lingers when it is closed does not hold up init") {
  // Init drops a descriptor as it reads the bytes that came with it, or else as it closes the connection.
  const std::string before = GENERATE(std::string(), std::string(2 * property_wire::kMaxRequestBytes, 'x'));
  RunningInit init;
  init.boot("");
  LingeringSocket lingering;
  init.process().signal(SIGSTOP);  // so that the last close is init's
  REQUIRE(wait_until([&] { return is_stopped(init.process().pid()); }));
  {
    const UniqueFd client = try_connect_unix(init.socket("property_service"));
    write_all(client.get(), before);
    send_with_descriptors(client.get(), "x", std::array{lingering.socket.get()});
    lingering.socket.reset();
  }
  init.process().signal(SIGCONT);
  const Command ask = zygotectl({"getprop", "--socket-dir", init.socket(""), "test.booted"});
  for (int round = 0; round < 2; ++round) CHECK(output_of(ask) == "1\n");
  CHECK(init.stop().ok());
}

TEST_CASE("zygotectl reaches init's properties and services") {
  RunningInit init;
  init.boot("service a sleep 1000\n");
  const auto control = [&](const Arguments& words) {
    Command command = zygotectl(words);
    command.env["ZYGOTE_PROPERTY_SOCKET"] = init.socket("property_service");
    return run(command);
  };
  CHECK(control({"setprop", "x", "-1 2"}).ok());
  CHECK(control({"getprop", "x"}).out == "-1 2\n");
  CHECK(control({"getprop", "y", "else"}).out == "else\n");
  CHECK(control({"setprop", "x", ""}).ok());
  CHECK(control({"getprop"}).out ==
        concat("[ro.boottime.init]: [", init.properties().get("ro.boottime.init"), "]\n[test.booted]: [1]\n[x]: []\n"));
  CHECK(output_of(zygotectl({"service", "--socket-dir", init.socket("")})) ==
        "SERVICE  STATE    PID  HEALTH  RESTARTS  MEMORY  CPU  DETAIL\n"
        "a        stopped  -    off     0         -       -\n");
  CHECK(control({"service", "start", "a"}).ok());
  CHECK(control({"service", "status", "a"}).out == "running\n");
  const Result refused = control({"service", "stop", "b"});
  CHECK(refused.err == "zygotectl: there is no service \"b\"\n");
  CHECK(refused.exit_code() == kClientFailureStatus);
}

}  // namespace
}  // namespace zygote::testing
